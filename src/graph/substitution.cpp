#include "graph/substitution.hpp"

#include <vector>

#include "graph/algebra.hpp"

namespace inlier::graph {

Expr Substitution::operator()(Expr original) {
  Graph& graph = original.graph();
  std::vector<Id> pending = {original.id()};
  while (!pending.empty()) {
    const Id id = pending.back();
    const Node node = graph[id];
    if (done_.contains(id)) {
      pending.pop_back();
      continue;
    }
    std::array<Expr, 3> operands;
    bool changed = false;
    for (std::size_t i = 0; i < node.inputs().size(); ++i) {
      const auto found = done_.find(node.inputs()[i]);
      if (found == done_.end()) {
        pending.push_back(node.inputs()[i]);
      } else {
        operands.at(i) = found->second;
        changed = changed || found->second.id() != node.inputs()[i];
      }
    }
    if (pending.back() != id) continue;
    done_[id] = changed ? build(node.op, operands[0], operands[1], operands[2]) : Expr(&graph, id);
  }
  return done_.at(original.id());
}

}  // namespace inlier::graph
