// The tail of importance weights (Vehtari et al. 2024, Pareto smoothed importance sampling).
#pragma once

#include "sample/whitening.hpp"

namespace inlier::sampling {

/// Above this an importance sample's error cannot be trusted.
inline constexpr double highest_pareto_k = 0.7;

/// Fits a generalised Pareto distribution to the largest weights, replaces them by its quantiles
/// and returns its shape k. That is infinite if there are too few weights to tell, and minus
/// infinity if the largest are all equal.
double pareto_smooth(Vector& weights);

}  // namespace inlier::sampling
