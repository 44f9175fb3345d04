// Priors for the scales of noise and of hierarchies, in the units of the data.
#pragma once

#include "defaults/noise.hpp"
#include "defaults/supports.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::defaults {

/// How large one observation's noise is.
struct NoiseSize {
  /// `fit` may be null, or have no part for the observation.
  NoiseSize(const model::Problem& problem, const model::Observation& observation,
            const rough::RoughFit* fit, const Workers& workers);

  double spread = 0;  ///< Of the values themselves.
  double usual = 0;   ///< The median standard deviation about the curve.
  double quoted = 0;  ///< The median error, if there are errors.
  double floor = 0;   ///< From the rounding of the values, or of doubles.
  double least = 0;   ///< With `most`, a range that surely holds the standard deviation.
  double most = 0;
  bool exact = false;  ///< The rows lie on the curve.
  rough::VarianceFunction variance_function;
  double smallest = 0;       ///< The least standard deviation of any row.
  double largest_curve = 0;  ///< In size.
  /// The probability that the standard deviation differs by half between two rows, if it may.
  double growth_probability = 0;
  /// The least standard deviation at the typical level that any plausible fit has.
  double least_plausible = 0;
  double typical_curve = 0;  ///< The geometric mean of its size.
};

void add_noise_priors(const Noise& noise, const NoiseSize& size, Priors& priors);

/// For a restricted parameter that no curve reads. `sizes` is by observation.
std::string scale_prior(const model::Problem& problem, std::size_t unknown, const Use& use,
                        const rough::RoughFit* fit, std::span<const NoiseSize> sizes);

/// Returns `std::nullopt` unless the parameter is linear in the mean of a hierarchy, or in its
/// logarithm, and `fit` has that hierarchy's members.
std::optional<std::string> find_hyperprior_of_mean(const model::Problem& problem,
                                                   std::size_t unknown, const rough::RoughFit* fit,
                                                   std::span<const NoiseSize> sizes);

}  // namespace inlier::defaults
