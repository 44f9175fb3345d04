// The partial derivative of each operation.
#pragma once

#include <cstddef>

#include "graph/graph.hpp"

namespace inlier::graph {

/// d result / d (operand `which` of result).
Expr partial_derivative(Expr result, std::size_t which);

}  // namespace inlier::graph
