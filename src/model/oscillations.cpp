#include "model/oscillations.hpp"

#include <algorithm>
#include <numbers>

#include "graph/gradient.hpp"
#include "model/dependencies.hpp"
#include "model/shape_values.hpp"

namespace inlier::model {

namespace {

using graph::Op;

// A periodic kernel repeats as the sine of 2π·input/period does.
std::vector<Expr> wave_arguments(const Definition& definition, const Observation& observation) {
  graph::Graph& graph = *definition.graph;
  std::vector<Expr> all;
  for (const graph::Id id : graph.reachable(sketched(definition, observation.terms))) {
    const Expr call(&graph, id);
    if (call.op() == Op::sin || call.op() == Op::cos || call.op() == Op::tan) {
      all.push_back(call.operand(0));
    }
  }
  for (const gp::Process& process : observation.processes) {
    for (const gp::Kernel* kernel : process.kernel->leaves()) {
      if (kernel->period) all.push_back(2 * std::numbers::pi * kernel->inputs[0] / kernel->period);
    }
  }
  return all;
}

}  // namespace

std::vector<Oscillation> oscillations(const Definition& definition) {
  graph::Graph& graph = *definition.graph;
  std::vector<Oscillation> found;
  for (std::size_t i = 0; i < definition.observations.size(); ++i) {
    for (const Expr argument : wave_arguments(definition, definition.observations[i])) {
      if (!argument.varies(graph::by_parameter)) continue;
      if (std::ranges::contains(found, argument, &Oscillation::argument)) continue;
      Oscillation& oscillation = found.emplace_back(Oscillation{i, argument});
      const graph::Addend summed{oscillation.argument, i};
      for (const auto& [unknown, slope] : differentiate(graph, std::span(&summed, 1)).parameters) {
        const Dependencies reads = dependencies(definition, std::span(&slope, 1));
        const bool alike = reads.sources.empty() && !reads.unknowns.contains(unknown);
        (alike ? oscillation.phases : oscillation.frequencies).push_back(unknown);
      }
    }
  }
  return found;
}

}  // namespace inlier::model
