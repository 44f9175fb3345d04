// Derivatives that stay with their row.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace inlier::graph {

/// d value / d each of `nodes`, which need not be leaves. It is the constant 0 for a node that
/// `value` does not read. `value` holds no sum.
std::vector<Expr> slopes(Expr value, std::span<const Expr> nodes);
inline Expr slope(Expr value, Expr node) { return slopes(value, std::span(&node, 1)).front(); }

bool reads(Expr value, Expr node);

}  // namespace inlier::graph
