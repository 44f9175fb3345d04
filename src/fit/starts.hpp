// Places from which to look for the posterior's peaks: columns in the sampler's coordinates.
#pragma once

#include "fit/guide.hpp"
#include "fit/subset_fit.hpp"
#include "model/coordinates.hpp"
#include "model/oscillations.hpp"
#include "model/vector_function.hpp"
#include "sample/search.hpp"
#include "support/random.hpp"

namespace inlier::fitting {

class Starts {
 public:
  Starts(const model::Problem& problem, const model::Coordinates& coordinates, std::uint64_t seed,
         const Workers& workers);

  /// A flat prior gets a guess, and a draw that breaks a bound from `require` is moved inside it.
  sampling::Matrix prior_draws(std::size_t count);
  /// In groups, as the search takes them. Some are prior draws; some try guesses instead, since a
  /// very wide prior may almost never come near the data; for a mixture, most meet a few of the
  /// rows.
  sampling::Matrix candidates(std::size_t count);

  /// The curves as the guide has them, with prior draws of the other parameters.
  sampling::Proposal around(const Guide::Start& start);

  [[nodiscard]] bool has_periods() const { return !oscillations_.empty(); }
  /// Groups like these parameters, but with a frequency at a peak in the periodogram of the data
  /// (`of_residuals` false) or of what the parameters leave unexplained.
  std::vector<sampling::Proposal> at_periods(std::span<const double> parameters, bool of_residuals);
  [[nodiscard]] bool covered_all_periods() const { return covered_all_periods_; }

 private:
  std::vector<double> draw_parameters(std::size_t count);
  sampling::Matrix to_coordinates(std::span<const double> parameters,
                                  const sampling::Matrix& otherwise);
  void guess_most(std::span<double> parameters);
  double guess();
  double random_cell(bool observed);

  const model::Problem& problem_;
  const Workers& workers_;
  model::VectorFunction from_cube_;
  model::VectorFunction to_coordinates_;
  SubsetFit subset_fit_;
  std::vector<model::Oscillation> oscillations_;
  bool covered_all_periods_ = true;
  sampling::Random random_;
};

/// Throws the reason why the density is not finite at a start.
[[noreturn]] void fail_as_nowhere_finite(const model::Problem& problem,
                                         std::span<const double> parameters);

}  // namespace inlier::fitting
