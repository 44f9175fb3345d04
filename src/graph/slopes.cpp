#include "graph/slopes.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "graph/algebra.hpp"
#include "graph/derivative.hpp"

namespace inlier::graph {

std::vector<Expr> slopes(Expr value, std::span<const Expr> nodes) {
  Graph& graph = value.graph();
  const std::vector<Id> order = graph.reachable(std::span(&value, 1));
  std::unordered_set<Id> leads_there;
  for (const Expr node : nodes) leads_there.insert(node.id());
  const auto leads = [&](Id id) { return leads_there.contains(id); };
  for (const Id id : order) {
    if (std::ranges::any_of(graph[id].inputs(), leads)) leads_there.insert(id);
  }

  std::unordered_map<Id, Expr> adjoints = {{value.id(), value.constant(1)}};
  for (const Id id : order | std::views::reverse) {
    if (!adjoints.contains(id)) continue;
    const Expr result(&graph, id);
    for (std::size_t i = 0; i < result.node().inputs().size(); ++i) {
      if (!leads(result.operand(i).id())) continue;
      const Expr part = chain(adjoints.at(id), partial_derivative(result, i));
      if (part.number() == 0) continue;
      Expr& held = adjoints[result.operand(i).id()];
      held = held ? held + part : part;
    }
  }
  std::vector<Expr> found;
  for (const Expr node : nodes) {
    found.push_back(adjoints.contains(node.id()) ? adjoints.at(node.id()) : value.constant(0));
  }
  return found;
}

bool reads(Expr value, Expr node) {
  return std::ranges::binary_search(value.graph().reachable(std::span(&value, 1)), node.id());
}

}  // namespace inlier::graph
