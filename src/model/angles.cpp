#include "model/angles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "graph/slopes.hpp"
#include "graph/substitution.hpp"
#include "model/dependencies.hpp"
#include "model/shape_values.hpp"

namespace inlier::model {
namespace {

using graph::Op;

// So that uniform(0, 6.28) counts.
constexpr double turn_tolerance = 1e-3;

std::optional<std::pair<double, double>> fixed_range(const Unknown& unknown) {
  const auto [low, high] = unknown.bounds();
  if (unknown.is_vector() || unknown.element || !low || !high) return std::nullopt;
  const std::optional<double> from = low.number();
  const std::optional<double> to = high.number();
  return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

// Whether the expressions read the leaf only within waves that go round a whole number of times
// over its range, and some just once.
bool repeats(std::span<const Expr> expressions, std::span<const Expr> waves, Expr leaf,
             double range) {
  graph::Substitution without;
  bool once = false;
  for (const Expr wave : waves) {
    const double rate = slope(wave.operand(0), leaf).number().value_or(0);
    const double turns = std::abs(rate) * range / (2 * std::numbers::pi);
    if (!(std::abs(turns / std::round(turns) - 1) < turn_tolerance)) continue;
    once = once || std::round(turns) == 1;
    without.replace(wave, leaf.constant(1));
  }
  return once &&
         std::ranges::none_of(expressions, [&](Expr one) { return reads(without(one), leaf); });
}

void pair_with_eccentricities(const Definition& definition, std::vector<Angle>& angles) {
  for (const ShapeUse& use : definition.shapes) {
    if (!use["e"] || !use["omega"] || use["e"].op() != Op::parameter) continue;
    const std::size_t e = use["e"].node().index;
    const auto range = fixed_range(definition.unknowns[e]);
    const auto angle = std::ranges::find(angles, use["omega"], [&](const Angle& one) {
      return definition.unknowns[one.unknown].leaf;
    });
    if (range && range->first == 0 && angle != angles.end() && !angle->eccentricity &&
        !std::ranges::contains(angles, e, &Angle::eccentricity)) {
      angle->eccentricity = e;
    }
  }
}

}  // namespace

std::vector<Angle> find_angles(const Definition& definition) {
  graph::Graph& graph = *definition.graph;
  const auto is_wave = [&](graph::Id id) {
    return (graph[id].op == Op::sin || graph[id].op == Op::cos) &&
           (graph[id].varies & graph::by_parameter) != 0;
  };
  if (std::ranges::none_of(std::views::iota(graph::Id{0}, static_cast<graph::Id>(graph.size())),
                           is_wave)) {
    return {};
  }
  std::vector<Expr> all;
  for (const Observation& observation : definition.observations) {
    all.append_range(observation.terms);
    all.append_range(gp::expressions_of(observation.processes));
  }
  all = sketched(definition, all);
  std::vector<Expr> waves;
  for (const graph::Id id : graph.reachable(all)) {
    if (is_wave(id)) waves.emplace_back(&graph, id);
  }
  std::set<std::size_t> read;
  for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
    read.merge(parents(definition, i));
    read.merge(dependencies(definition, definition.unknowns[i].terms).unknowns);
  }
  for (const Factor& wall : definition.walls)
    read.merge(dependencies(definition, wall.terms).unknowns);

  std::vector<Angle> angles;
  for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
    const Unknown& unknown = definition.unknowns[i];
    const auto range = fixed_range(unknown);
    if (range && !read.contains(i) && !unknown.restriction.low && !unknown.restriction.high &&
        repeats(all, waves, unknown.leaf, range->second - range->first)) {
      angles.push_back({i, range->first, range->second - range->first});
    }
  }
  pair_with_eccentricities(definition, angles);
  return angles;
}

}  // namespace inlier::model
