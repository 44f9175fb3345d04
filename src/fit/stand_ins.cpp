#include "fit/stand_ins.hpp"

#include <algorithm>

#include "fit/contents.hpp"
#include "fit/evidence_run.hpp"
#include "fit/peaks.hpp"
#include "fit/posterior.hpp"
#include "fit/prior_draws.hpp"
#include "fit/reporter.hpp"
#include "fit/run_fit.hpp"
#include "model/dependencies.hpp"
#include "support/text.hpp"

namespace inlier::fitting {
namespace {

constexpr double affordable_nanoseconds = 1e9;

void refuse_flat_curves(const model::Definition& definition) {
  std::set<std::size_t> seen;
  std::vector<std::size_t> pending;
  for (const model::Observation& observation : definition.observations) {
    pending.append_range(
        dependencies(definition, observation.whole_curve().expressions()).unknowns);
  }
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (!seen.insert(index).second) continue;
    const model::Unknown& unknown = definition.unknowns[index];
    if (unknown.has_flat_case()) {
      throw Error("the prior of " + in_quotes(unknown.name) + " is flat");
    }
    pending.append_range(parents(definition, index));
  }
}

}  // namespace

OwnDraws roughly_fitted(const model::Problem& problem, const Model& model, const Options& options) {
  if (problem.dimension() == 0) return {};
  const Workers workers(options.threads, options.interrupt);
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  const Posterior posterior(problem, coordinates, model::Measure::coordinates, workers);
  const auto budget = static_cast<std::int64_t>(
      std::clamp(affordable_nanoseconds / posterior.shape().nanoseconds, 2e3, 1e6));
  if (has_hierarchy(problem.definition)) {
    Options brief = options;
    brief.chains = 1;
    brief.device = Device::cpu;
    brief.draws = 200;
    brief.max_evaluations = 5 * budget;
    const Fit found = run_fit(problem, model, brief);
    OwnDraws draws;
    for (const std::span<const double> own : found.contents().draws_for(problem)) {
      draws.emplace_back(own.begin(), own.end());
    }
    return draws;
  }
  Tracker tracker(options);
  Job job{problem, options, workers, tracker};
  model::VectorFunction parameters = reporter(problem, coordinates, workers);
  const Peaks peaks =
      find_peaks(job, posterior, coordinates, parameters, static_cast<std::uint64_t>(budget));
  OwnDraws draws =
      reported_columns(parameters, peaks.found.modes.front().whitening.centre.transpose());
  draws.resize(problem.dimension());
  return draws;
}

OwnDraws from_priors(const model::Problem& problem, std::uint64_t seed, const Workers& workers) {
  refuse_flat_curves(problem.definition);
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  model::VectorFunction parameters = reporter(problem, coordinates, workers);
  sampling::Random random(seed, sampling::Purpose::prediction, 1);
  const auto count =
      static_cast<Eigen::Index>(std::clamp<std::size_t>(1'000'000 / parameters.size(), 50, 1000));
  return reported_columns(parameters,
                          PriorDraws(problem, coordinates, seed, 1, workers).draw(count, random));
}

}  // namespace inlier::fitting
