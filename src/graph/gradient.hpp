// Symbolic reverse mode.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace inlier::graph {

/// One addend of a total: `weight * value`, summed over the rows of `plate` if it has one.
/// The weight is not differentiated. A column as weight takes a vector of adjoints back.
struct Addend {
  Expr value;
  std::optional<std::size_t> plate;
  Expr weight;  ///< 1 if unset.
};

struct Gradient {
  struct OfParameter {
    std::size_t parameter = 0;
    Expr value;
  };
  /// Each row adds `value` to the coordinate that `index` picks for it.
  struct OfElement {
    std::size_t plate = 0;
    std::size_t index = 0;
    Expr value;
  };
  std::vector<OfParameter> parameters;
  std::vector<OfElement> elements;
};

Expr total(Graph& graph, std::span<const Addend> addends);

/// The gradient of that total. A zero anywhere along a path through the graph makes the whole path
/// zero, so that it stays finite at 0^h and beside the untaken side of `where`.
Gradient differentiate(Graph& graph, std::span<const Addend> addends);

}  // namespace inlier::graph
