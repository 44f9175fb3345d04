#include "model/terrain.hpp"

#include <algorithm>

#include "graph/combined.hpp"
#include "model/dependencies.hpp"
#include "model/linearity.hpp"
#include "model/oscillations.hpp"
#include "model/shape_values.hpp"
#include "model/transform.hpp"

namespace inlier::model {
namespace {

using graph::Op;

bool is_linear(const Definition& definition) {
  std::vector<Expr> curves;
  for (const Observation& observation : definition.observations) {
    for (const graph::Component& part : components(observation.noise)) {
      Expr curve = observation.curve + part.distribution->location();
      if (curve.op() == Op::exp || curve.op() == Op::logistic) curve = curve.operand(0);
      curves.push_back(curve);
    }
    for (const gp::Process& process : observation.processes) {
      for (const gp::Kernel* kernel : process.kernel->leaves()) {
        // A parameter in an input, such as a delay between two series, moves rows past each other.
        const auto moves = [](Expr input) { return input.varies(graph::by_parameter); };
        if (std::ranges::any_of(kernel->inputs, moves)) return false;
      }
    }
  }
  const std::set<std::size_t> unknowns = dependencies(definition, curves).unknowns;
  return linear_among(definition, curves, unknowns) == unknowns;
}

}  // namespace

bool is_rugged(const Definition& definition) {
  return definition.observations.empty() || !is_linear(definition) ||
         !oscillations(definition).empty();
}

std::vector<std::size_t> heavy_tailed(const Definition& definition) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
    const auto heavy = [](const Unknown::Case& option) {
      const graph::Distribution& prior = *option.prior;
      if (const std::optional<graph::ScaledNormal> form = prior.scaled_normal()) {
        return form->variance_factor != nullptr;
      }
      const graph::Support support = prior.support();
      const bool light = !prior.proper() || (support.low && support.high) || knee_for(prior);
      return !light || components(option.prior).size() > 1;
    };
    if (std::ranges::any_of(definition.unknowns[i].cases, heavy)) found.push_back(i);
  }
  return found;
}

bool may_jump(const Definition& definition, std::span<const Expr> expressions) {
  const graph::Graph& graph = *definition.graph;
  return std::ranges::any_of(graph.reachable(sketched(definition, expressions)), [&](graph::Id id) {
    return (graph[id].op == Op::less || graph[id].op == Op::less_equal) &&
           (graph[id].varies & graph::by_parameter) != 0;
  });
}

bool may_jump(const Definition& definition) {
  std::vector<Expr> parts;
  for (const Unknown& unknown : definition.unknowns) {
    // The comparisons in a plain prior only guard the ends of its range, but its arguments may
    // jump.
    for (const Requirement& requirement : unknown.requirements) {
      if (requirement.rule != Rule::holds) parts.push_back(requirement.value);
    }
    if (std::ranges::any_of(unknown.cases,
                            [](const auto& one) { return components(one.prior).size() > 1; })) {
      parts.append_range(unknown.terms);
    }
  }
  for (const Factor& wall : definition.walls) {
    parts.append_range(wall.terms);
  }
  for (const Observation& one : definition.observations) {
    parts.append_range(one.terms);
  }
  return may_jump(definition, parts);
}

}  // namespace inlier::model
