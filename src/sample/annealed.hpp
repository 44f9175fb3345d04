// The integral of a swept target, by importance sampling with annealed estimates of its density.
#pragma once

#include <functional>

#include "sample/target.hpp"
#include "sample/weights.hpp"

namespace inlier::sampling {

struct AnnealedSettings {
  double target_error = 0.01;
  std::uint64_t seed = 0;
  double nanoseconds = 0;  ///< A budget, by the target's own rough costs.
  std::function<void(double)> on_progress;
};

struct AnnealedRun {
  double log_z = minus_infinity;
  double error = infinity;
  double ess = 0;
  double pareto_k = infinity;
  std::uint64_t evaluations = 0;  ///< A pass counts as one.
};

/// `posterior` may be empty if the target has no coordinates.
AnnealedRun annealed_importance(const Target& target, const Weighted& posterior,
                                const AnnealedSettings& settings, const Workers& workers);

}  // namespace inlier::sampling
