// A fit of the curves by robust least squares, from nothing but the formula and the data.
#pragma once

#include "rough/descent.hpp"
#include "rough/variance_function.hpp"

namespace inlier::rough {

struct RoughFit {
  Sample sample;  ///< On a long table, some of the rows.
  /// Those with any weight, the best first. Empty if the curves are nowhere finite.
  std::vector<Solution> solutions;
  std::vector<VarianceFunction> variance_functions;  ///< By part, around the best.
  bool exact = false;    ///< The rows lie on the curves, but for any outliers.
  bool crowded = false;  ///< More solutions than it keeps may have weight.
  std::uint64_t evaluations = 0;
};

/// `curves` has at least one part, and must outlive the result.
RoughFit rough_fit(const Curves& curves, const RowChoice& rows, std::uint64_t seed,
                   const Workers& workers);

/// Searches again, under the same noise and with `Sample::penalises_plateaus`. Returns
/// `std::nullopt` if the rows insist on the solutions of `fit`.
std::optional<RoughFit> refit_off_plateaus(RoughFit fit, std::uint64_t seed,
                                           const Workers& workers);

/// A part's curve after the fit is repeated with the variance of counts.
Array refit_as_counts(RoughFit fit, std::size_t part, const Workers& workers);

/// A part's residuals at the best solution.
Scatter get_scatter(const RoughFit& fit, std::size_t part, const Workers& workers);

/// The standard deviation that the rounding of doubles gives a part's residuals.
double precision_of(const Sample& sample, const Solution& solution, std::size_t part,
                    const Workers& workers);

}  // namespace inlier::rough
