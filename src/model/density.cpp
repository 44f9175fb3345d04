#include "model/density.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace inlier::model {
namespace {

// As that of beta(0.5, 3) is at 0.
bool is_prior_unbounded(const Unknown& unknown) {
  const graph::Distribution& prior = *unknown.cases.front().prior;
  const graph::Support support = prior.support();
  return std::ranges::any_of(std::array{support.low, support.high}, [&](Expr bound) {
    return bound && bound.number() && total(prior.log_density(bound)).number() == HUGE_VAL;
  });
}

}  // namespace

std::vector<graph::Addend> likelihood_terms(const Definition& definition) {
  std::vector<graph::Addend> all;
  for (const Observation& observation : definition.observations) {
    if (!observation.processes.empty()) continue;
    for (const Expr term : observation.terms)
      all.push_back({observation.weight * term, observation.plate});
    for (const Expr term : observation.input_terms) all.push_back({term, observation.plate});
  }
  return all;
}

std::vector<graph::Addend> breaches(const Definition& definition) {
  std::vector<graph::Addend> all;
  for (const Unknown& unknown : definition.unknowns) {
    if (!unknown.restriction.low && !unknown.restriction.high) continue;
    all.push_back({1 - within(unknown.restriction, unknown.leaf), unknown.plate});
  }
  for (const Factor& wall : definition.walls) {
    all.push_back({less(total(wall.terms), definition.graph->constant(0)), wall.plate});
  }
  return all;
}

DensityParts density_parts(const Definition& definition, Coordinates& coordinates) {
  DensityParts parts;
  const auto add = [&](std::vector<graph::Addend>& part, const Factor& factor) {
    for (const Expr term : factor.terms) part.push_back({coordinates(term), factor.plate});
  };
  for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
    const Unknown& unknown = definition.unknowns[i];
    if (unknown.element) continue;
    add(parts.log_prior, unknown);
    parts.log_jacobian.push_back({coordinates.log_jacobian(i), unknown.plate});
    if (is_prior_unbounded(unknown))
      parts.log_jacobian_for_map.push_back(parts.log_jacobian.back());
  }
  for (const Factor& wall : definition.walls) add(parts.walls, wall);
  parts.log_prior.append_range(parts.walls);
  parts.log_likelihood = likelihood_terms(definition);
  for (graph::Addend& addend : parts.log_likelihood) addend.value = coordinates(addend.value);
  return parts;
}

std::vector<graph::Addend> DensityParts::under(Measure measure) const {
  std::vector<graph::Addend> all;
  if (measure != Measure::likelihood) all = log_prior;
  all.append_range(log_likelihood);
  if (measure == Measure::coordinates) all.append_range(log_jacobian);
  if (measure == Measure::parameters) all.append_range(log_jacobian_for_map);
  if (measure == Measure::likelihood) all.append_range(walls);
  return all;
}

}  // namespace inlier::model
