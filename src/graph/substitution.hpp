// Rewrites expressions with some leaves replaced.
#pragma once

#include <unordered_map>

#include "graph/graph.hpp"

namespace inlier::graph {

class Substitution {
 public:
  /// Call it before rewriting anything that holds `leaf`. The replacement is not itself rewritten.
  void replace(Expr leaf, Expr replacement) { done_[leaf.id()] = replacement; }

  /// `original` holds no sum.
  Expr operator()(Expr original);

 private:
  std::unordered_map<Id, Expr> done_;
};

}  // namespace inlier::graph
