#include "fit/relabelling.hpp"

#include <cmath>

#include "graph/combined.hpp"
#include "model/dependencies.hpp"
#include "model/oscillations.hpp"

namespace inlier::fitting {
namespace {

// Over all rows, the squared change in log-likelihood is about the squared distance between two
// fitted curves in standard errors.
constexpr double same_fit = 0.5;

std::vector<model::VectorFunction::Part> likelihoods(const model::Definition& definition,
                                                     model::Coordinates& coordinates) {
  std::vector<model::VectorFunction::Part> parts;
  for (const model::Observation& observation : definition.observations) {
    parts.push_back({coordinates(total(observation.terms)), observation.plate});
  }
  return parts;
}

}  // namespace

Relabelling::Relabelling(const model::Problem& problem, model::Coordinates& coordinates,
                         const Workers& workers)
    : likelihood_by_row_(problem, likelihoods(problem.definition, coordinates), workers) {
  std::set<std::size_t> unknowns;
  for (const model::Oscillation& oscillation : oscillations(problem.definition)) {
    unknowns.insert(oscillation.phases.begin(), oscillation.phases.end());
  }
  for (const model::Observation& observation : problem.definition.observations) {
    for (const graph::Component& part : components(observation.noise)) {
      unknowns.merge(dependencies(problem.definition, std::span(&part.weight, 1)).unknowns);
    }
  }
  for (const model::Block& block : problem.binding.blocks) {
    follows_labels_.insert(follows_labels_.end(), block.size, unknowns.contains(block.unknown));
  }
}

bool Relabelling::same(const Peak& a, const Peak& b) {
  const auto by_row = [&](const Peak& peak) {
    const std::vector<double> values = likelihood_by_row_(sampling::as_span(peak.position));
    return sampling::Vector(sampling::Vector::Map(values.data(), std::ssize(values)));
  };
  if ((by_row(a) - by_row(b)).squaredNorm() > same_fit) return false;
  const auto matches = [&](std::size_t i, std::size_t j) {
    return std::abs(std::abs(b.reported.means[i]) - std::abs(a.reported.means[j])) <=
           2 * std::min(b.reported.sds[i], a.reported.sds[j]);
  };
  for (std::size_t i = 0; i < follows_labels_.size(); ++i) {
    bool found = follows_labels_[i] || matches(i, i);
    for (std::size_t j = 0; j < follows_labels_.size() && !found; ++j) {
      found = !follows_labels_[j] && matches(i, j);
    }
    if (!found) return false;
  }
  return true;
}

}  // namespace inlier::fitting
