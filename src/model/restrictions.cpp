#include "model/restrictions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "graph/substitution.hpp"
#include "model/dependencies.hpp"

namespace inlier::model {
namespace {

using graph::Op;

constexpr std::size_t most_implied = 64;

// c, if expression = c·leaf + (something without the leaf) for a constant c; else NaN.
double coefficient(Expr expression, Expr leaf) {
  const graph::Graph& graph = leaf.graph();
  std::unordered_map<graph::Id, double> slopes;
  for (const graph::Id id : graph.reachable(std::span(&expression, 1))) {
    const graph::Node& node = graph[id];
    std::array<double, 3> of{};
    for (std::size_t i = 0; i < node.inputs().size(); ++i) of.at(i) = slopes[node.inputs()[i]];
    double slope = std::numeric_limits<double>::quiet_NaN();
    if (of == std::array<double, 3>{}) {
      slope = id == leaf.id() ? 1 : 0;
    } else if (node.op == Op::negate || node.op == Op::add || node.op == Op::subtract) {
      slope = apply(node.op, of[0], of[1]);
    } else if (node.op == Op::multiply && graph[node.operands[0]].op == Op::constant) {
      slope = graph[node.operands[0]].value * of[1];
    }
    slopes[id] = slope;
  }
  return slopes[expression.id()];
}

bool descends_from(const Definition& definition, Expr expression, std::size_t ancestor) {
  std::set<std::size_t> seen = dependencies(definition, std::span(&expression, 1)).unknowns;
  std::vector<std::size_t> pending(seen.begin(), seen.end());
  while (!pending.empty()) {
    const std::size_t unknown = pending.back();
    pending.pop_back();
    for (const std::size_t parent : parents(definition, unknown)) {
      if (seen.insert(parent).second) pending.push_back(parent);
    }
  }
  return seen.contains(ancestor);
}

// The bounds on one side of a parameter, taken out of the min or max that combines them.
std::vector<Expr> separate_bounds(const Unknown& unknown, bool upper) {
  const graph::Support own =
      unknown.cases.size() == 1 ? unknown.cases.front().prior->support() : graph::Support{};
  std::vector<Expr> pending = upper ? std::vector{own.high, unknown.restriction.high}
                                    : std::vector{own.low, unknown.restriction.low};
  std::vector<Expr> bounds;
  while (!pending.empty() && bounds.size() < most_implied) {
    const Expr bound = pending.back();
    pending.pop_back();
    if (bound && bound.op() == (upper ? Op::min : Op::max)) {
      pending.insert(pending.end(), {bound.operand(0), bound.operand(1)});
    } else if (bound) {
      bounds.push_back(bound);
    }
  }
  return bounds;
}

// `margin` is what must stay positive. The new bound must also stay short of those opposite it
// (Fourier-Motzkin elimination); those margins go in `implied`.
bool make_bound(Definition& definition, Expr margin, std::vector<Expr>& implied) {
  const Dependencies found = dependencies(definition, std::span(&margin, 1));
  for (const std::size_t index : found.unknowns | std::views::reverse) {
    Unknown& unknown = definition.unknowns[index];
    const double slope = coefficient(margin, unknown.leaf);
    if (unknown.element || std::isnan(slope) || slope == 0) continue;
    graph::Substitution without;
    without.replace(unknown.leaf, margin.constant(0));
    const Expr bound = (-1 / slope) * without(margin);
    if (bound.varies(graph::by_row) || descends_from(definition, bound, index)) continue;
    for (const Expr opposite : separate_bounds(unknown, slope > 0)) {
      const Expr room = slope > 0 ? opposite - bound : bound - opposite;
      if (!std::ranges::contains(implied, room)) implied.push_back(room);
    }
    unknown.restriction = intersection(
        unknown.restriction, slope > 0 ? graph::Support{bound, {}} : graph::Support{{}, bound});
    return true;
  }
  return false;
}

}  // namespace

void restrict(Definition& definition, Expr condition, Span span) {
  if (condition.number() == 1) return;
  if (!condition.varies(graph::by_parameter)) {
    definition.source.fail(span,
                           "require restricts parameters, and this condition depends on none");
  }
  const bool inequality = condition.op() == Op::less || condition.op() == Op::less_equal;
  std::vector<Expr> implied;
  if (inequality && make_bound(definition, condition.operand(1) - condition.operand(0), implied)) {
    // These change no probability. They keep the sampler from where a range closes up to nothing.
    for (std::size_t i = 0; i < std::min(implied.size(), most_implied); ++i) {
      make_bound(definition, implied[i], implied);
    }
    return;
  }
  Factor wall{.span = span, .terms = {graph::only_if(condition)}};
  wall.requirements.push_back({condition, Rule::holds, "this condition does not hold", span});
  definition.walls.push_back(std::move(wall));
}

}  // namespace inlier::model
