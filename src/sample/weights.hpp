// Weighted samples.
#pragma once

#include <limits>

#include "sample/integrand.hpp"

namespace inlier::sampling {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double minus_infinity = -infinity;

/// exp(logarithms − their largest), which is exactly zero for minus infinity.
Vector relative_to_largest(const Vector& logarithms);
/// The same, scaled to add up to 1.
Vector normalised_exp(const Vector& logarithms);
double log_sum_exp(const Vector& logarithms);

/// Kish's effective sample size.
inline double effective_size(const Vector& weights) {
  return weights.sum() * weights.sum() / weights.squaredNorm();
}

/// Systematic resampling: each row comes within one of its expected number of times, in order.
Indices resample(const Vector& weights, Index count, Random& random);
void shuffle(Indices& indices, Random& random);

struct Weighted {
  Batch batch;
  Vector weights;  ///< They add up to the effective size, which allows for any correlation.

  /// At most `count` of the points, weighted to stand for all.
  [[nodiscard]] Weighted thinned(Index count, Random& random) const;
};

}  // namespace inlier::sampling
