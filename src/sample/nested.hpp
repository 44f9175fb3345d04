// Nested sampling (Skilling 2006), replacing half of the live points at a time.
#pragma once

#include <cstdint>
#include <functional>

#include "sample/insertion_test.hpp"
#include "sample/weights.hpp"

namespace inlier::sampling {

struct NestedSettings {
  Index live_points = 500;
  /// The run ends once the live points could add no more than this share. They are still counted.
  double tolerance = 0.01;
  std::uint64_t seed = 0;
  std::uint64_t most_evaluations = std::numeric_limits<std::uint64_t>::max();
  /// A log-likelihood that is known to be reached. The run goes on while that could still matter,
  /// which takes it to a spike that the live points have not yet felt.
  double known_peak = minus_infinity;
  double effort = 1;                        ///< See `ConstrainedMoves`.
  std::function<void(double)> on_progress;  ///< Given a rough fraction, if set.
};

struct NestedRun {
  enum class Stop : std::uint8_t { converged, plateau, budget, nothing_found };

  Stop stop = Stop::converged;
  Batch dead;          ///< In ascending likelihood, the last live points included.
  Vector births;       ///< The threshold above which each was drawn.
  Weighted posterior;  ///< The dead points and the phantoms.
  double log_z = minus_infinity;
  double error = 0;
  InsertionTest insertion;
  std::uint64_t evaluations = 0;
  std::vector<std::uint64_t> round_evaluations;  ///< For the first draws, then for each round.
};

/// With `Stop::nothing_found` the likelihood was zero at almost every prior draw, and only
/// `evaluations` is filled in.
NestedRun nested_sampling(const Integrand& integrand, const NestedSettings& settings,
                          const Workers& workers);

}  // namespace inlier::sampling
