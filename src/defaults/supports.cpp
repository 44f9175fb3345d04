#include "defaults/supports.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "graph/slopes.hpp"
#include "model/dependencies.hpp"

namespace inlier::defaults {
namespace {

using graph::Expr;
using graph::Op;

bool is_factor(Expr value, Expr leaf, bool through_sums) {
  std::vector<Expr> pending = {value};
  std::unordered_set<graph::Id> met;
  while (!pending.empty()) {
    const Expr node = pending.back();
    pending.pop_back();
    if (node == leaf) return true;
    const Op op = node.op();
    const bool passes = op == Op::multiply || op == Op::reciprocal || op == Op::sqrt ||
                        (through_sums && (op == Op::add || op == Op::square || op == Op::abs));
    if (!passes || !met.insert(node.id()).second) continue;
    for (std::size_t i = 0; i < node.node().inputs().size(); ++i) {
      pending.push_back(node.operand(i));
    }
  }
  return false;
}

// What a change in the leaf's sign does to a node: 1 nothing, -1 the same, 0 anything else.
int parity_of(Op op, std::span<const int> of) {
  switch (op) {
    case Op::multiply:
    case Op::chain: return of[0] * of[1];
    case Op::square:
    case Op::abs:
    case Op::cos: return of[0] * of[0];
    case Op::negate:
    case Op::reciprocal:
    case Op::sin:
    case Op::tan:
    case Op::atan:
    case Op::tanh:
    case Op::erf: return of[0];
    case Op::add:
    case Op::subtract: return of[0] == of[1] ? of[0] : 0;
    default: return std::ranges::count(of, 1) == std::ssize(of) ? 1 : 0;
  }
}

bool sign_is_idle(const model::Definition& definition, Expr leaf) {
  std::vector<Expr> roots;
  for (const model::Factor* factor : definition.factors()) {
    roots.append_range(factor->terms);
  }
  for (const model::Observation& observation : definition.observations) {
    roots.append_range(gp::expressions_of(observation.processes));
  }
  const graph::Graph& graph = *definition.graph;
  std::unordered_map<graph::Id, int> parities;
  for (const graph::Id id : graph.reachable(roots)) {
    std::vector<int> of;
    for (const graph::Id operand : graph[id].inputs()) of.push_back(parities[operand]);
    parities[id] = id == leaf.id() ? -1 : parity_of(graph[id].op, of);
  }
  return parities.contains(leaf.id()) &&
         std::ranges::all_of(roots, [&](Expr root) { return parities[root.id()] == 1; });
}

}  // namespace

Use use_of(const model::Definition& definition, std::size_t unknown) {
  const Expr leaf = definition.unknowns[unknown].leaf;
  for (const model::ShapeUse& shape : definition.shapes) {
    for (const model::Requirement& requirement : shape.requirements) {
      if (!is_factor(requirement.value, leaf, /*through_sums=*/false)) continue;
      const bool is_share =
          requirement.rule == model::Rule::probability && requirement.value == leaf;
      return {is_share ? Use::Range::probability : Use::Range::positive};
    }
  }
  const bool in_curve = std::ranges::any_of(definition.observations, [&](const auto& observation) {
    return reads(observation.location(), leaf);
  });
  for (const model::Factor* factor : definition.factors()) {
    for (const model::Requirement& requirement : factor->requirements) {
      const bool probability = requirement.rule == model::Rule::probability;
      const bool positive = requirement.rule == model::Rule::positive ||
                            requirement.rule == model::Rule::non_negative;
      if ((probability || positive) && is_factor(requirement.value, leaf, positive && !in_curve)) {
        return {probability && requirement.value == leaf ? Use::Range::probability
                                                         : Use::Range::positive,
                &requirement, factor};
      }
    }
  }
  return {definition.unknowns[unknown].restriction.high || !sign_is_idle(definition, leaf)
              ? Use::Range::any
              : Use::Range::positive};
}

}  // namespace inlier::defaults
