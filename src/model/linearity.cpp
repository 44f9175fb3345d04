#include "model/linearity.hpp"

#include <algorithm>
#include <unordered_set>

namespace inlier::model {
namespace {

using graph::Op;

bool linear_in(const graph::Graph& graph, std::span<const graph::Id> order,
               const std::set<std::size_t>& unknowns) {
  std::unordered_set<graph::Id> moving;
  const auto moves = [&](graph::Id id) { return moving.contains(id); };
  for (const graph::Id id : order) {
    const graph::Node& node = graph[id];
    const bool is_leaf = node.op == Op::parameter || node.op == Op::element;
    const auto count = std::ranges::count_if(node.inputs(), moves);
    if (count == 0 && (!is_leaf || !unknowns.contains(node.index))) continue;
    const bool keeps = is_leaf || node.op == Op::add || node.op == Op::subtract ||
                       node.op == Op::negate ||
                       ((node.op == Op::multiply || node.op == Op::chain) && count == 1) ||
                       (node.op == Op::where && !moves(node.operands[0]));
    if (!keeps) return false;
    moving.insert(id);
  }
  return true;
}

}  // namespace

std::vector<Expr> curves_of(const Definition& definition) {
  std::vector<Expr> curves;
  for (const Observation& observation : definition.observations) {
    curves.push_back(observation.location());
  }
  return curves;
}

std::set<std::size_t> linear_among(const Definition& definition, std::span<const Expr> curves,
                                   const std::set<std::size_t>& candidates) {
  const std::vector<graph::Id> order = definition.graph->reachable(curves);
  if (linear_in(*definition.graph, order, candidates)) return candidates;
  std::set<std::size_t> taken;
  for (const std::size_t unknown : candidates) {
    taken.insert(unknown);
    if (!linear_in(*definition.graph, order, taken)) taken.erase(unknown);
  }
  return taken;
}

}  // namespace inlier::model
