#pragma once

#include <functional>
#include <span>

namespace inlier {

/// A likelihood that the model language cannot say. Its functions get the parameters in the order
/// of their priors, always within them. They may return minus infinity, and may throw.
struct Likelihood {
  std::function<double(std::span<const double> parameters)> log_likelihood;
  /// Optional: the same, also filling in the gradient. Finite differences stand in for it.
  std::function<double(std::span<const double> parameters, std::span<double> gradient)>
      with_gradient;
  bool thread_safe = false;  ///< Whether several threads may call them at once.
  /// Optional, in place of `log_likelihood`: the same for several points, laid end to end.
  std::function<void(std::span<const double> points, std::span<double> log_likelihoods)> of_batch;
};

}  // namespace inlier
