// One parameter as a function of a coordinate that may take any real value.
#pragma once

#include "graph/distribution.hpp"

namespace inlier::model {

struct Transformed {
  graph::Expr value;
  graph::Expr log_jacobian;
};

struct Range {
  graph::Support bounds;
  /// With only a lower bound, the value is exponential in the coordinate up to about this far above
  /// it, and linear beyond. If unset, it is exponential throughout.
  std::optional<double> knee;
  /// With both bounds, the value is a share of this many rows.
  std::optional<double> rows;
};

/// A light tail, such as a normal's, becomes a cliff in the logarithm, and trajectories that reach
/// it diverge. This gives the knee for such a prior, and nothing for any other.
std::optional<double> knee_for(const graph::Distribution& prior);

Transformed constrain(const Range& range, graph::Expr coordinate);
/// The inverse: not finite for a value outside the bounds.
graph::Expr unconstrain(const Range& range, graph::Expr value);

}  // namespace inlier::model
