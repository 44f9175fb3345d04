#include "fit/swept_start.hpp"

#include "model/dependencies.hpp"
#include "sample/settle.hpp"

namespace inlier::fitting {
namespace {

constexpr std::array<std::size_t, 2> hidden_rows = {8, 40};
constexpr std::size_t annealing_steps = 8;

// Gives the logarithm of its mass, by Laplace's method.
double settle(Job& job, Start& start, bool weighed) {
  sampling::Random random(job.options.seed, sampling::Purpose::settling);
  {
    sampling::Probe probe(*start.posterior);
    start.steady = sampling::settle(probe, start.peak, random);
    job.evaluations += probe.evaluations();
  }
  if (!weighed) return 0;
  job.evaluations += annealing_steps;
  return start.posterior->density(1)->annealed(start.peak.centre.data(), annealing_steps, random) +
         start.peak.root.log_volume();
}

}  // namespace

Start swept_start(Job& job, model::Coordinates& coordinates, Start found) {
  const sampling::Whitening searched = found.peak;
  const bool has_steps = found.posterior->has_steps();
  double heaviest = settle(job, found, has_steps);
  if (!has_steps) return found;
  for (const std::size_t hidden : hidden_rows) {
    Start other{std::make_unique<Posterior>(job.problem, coordinates, model::Measure::coordinates,
                                            job.workers, model::Guess{.hidden = hidden}),
                searched};
    const double mass = settle(job, other, /*weighed=*/true);
    if (!(mass > heaviest)) continue;
    heaviest = mass;
    found = std::move(other);
  }
  return found;
}

model::Straightening straightening_for_sweeps(const model::Problem& problem) {
  const model::Definition& definition = problem.definition;
  model::Straightening found;
  for (const model::Observation& observation : definition.observations) {
    if (!is_swept(observation)) continue;
    std::vector<graph::Expr> weights;
    for (const graph::Component& part : components(observation.noise)) {
      weights.push_back(part.weight);
    }
    for (const std::size_t index : dependencies(definition, weights).unknowns) {
      const model::Unknown& unknown = definition.unknowns[index];
      const graph::Support bounds = unknown.bounds();
      if (!unknown.is_vector() && !unknown.element && bounds.low && bounds.high &&
          bounds.low.number() == 0 && bounds.high.number().value_or(2) <= 1) {
        found.shares[index] += static_cast<double>(problem.rows_of(observation.plate).count);
      }
    }
  }
  return found;
}

}  // namespace inlier::fitting
