#include "fit/swept_evidence.hpp"

#include "analysis/evidence_verdict.hpp"
#include "analysis/verdict.hpp"
#include "fit/evidence_run.hpp"
#include "fit/posterior.hpp"
#include "fit/prior_draws.hpp"
#include "fit/reporter.hpp"
#include "sample/annealed.hpp"
#include "support/diagnostics.hpp"

namespace inlier::fitting {
namespace {

using Eigen::Index;

// Half a minute of one core at the default target.
constexpr double usual_nanoseconds = 3e10;

sampling::Weighted in_coordinates(const Job& job, const model::Coordinates& coordinates,
                                  const Outcome& outcome) {
  const auto size = static_cast<Index>(job.problem.dimension());
  const Index count = std::ssize(outcome.statistics);
  sampling::Matrix written(size, count);
  for (Index i = 0; i < size; ++i) {
    written.row(i) =
        sampling::Vector::Map(outcome.draws[static_cast<std::size_t>(i)].data(), count);
  }
  const std::vector<double> values =
      coordinates_of_parameters(job.problem, coordinates, job.workers)(sampling::as_span(written));
  const sampling::Points points = sampling::Matrix::Map(values.data(), size, count).transpose();
  // A draw that rounded onto a bound has no coordinate.
  sampling::Indices finite;
  for (Index i = 0; i < count; ++i) {
    if (points.row(i).allFinite()) finite.push_back(i);
  }
  const auto kept = static_cast<double>(finite.size());
  const double ess = std::clamp(analysis::convergence(outcome.estimates).least_ess, 1.0, kept);
  const sampling::Vector zeros = sampling::Vector::Zero(count);
  return {sampling::Batch{points, zeros, zeros}.picked(finite),
          sampling::Vector::Constant(std::ssize(finite), ess / kept)};
}

}  // namespace

void add_swept_evidence(Job& job, std::span<const RowEstimates> rows, Outcome& outcome) {
  const Options& options = job.options;
  const double target = options.evidence_error;
  model::Coordinates coordinates(job.problem.definition, space_for_evidence(job.problem),
                                 job.centred());
  const Posterior posterior(job.problem, coordinates, model::Measure::coordinates, job.workers,
                            {.fitted = rows});
  const double nanoseconds =
      options.max_evaluations
          ? static_cast<double>(*options.max_evaluations) * posterior.shape().pass_nanoseconds
          : usual_nanoseconds * std::max(1.0, 1e-4 / (target * target));
  const sampling::AnnealedRun run = sampling::annealed_importance(
      posterior,
      job.problem.dimension() == 0 ? sampling::Weighted()
                                   : in_coordinates(job, coordinates, outcome),
      {.target_error = target,
       .seed = options.seed,
       .nanoseconds = nanoseconds,
       .on_progress = job.tracker.fraction_of("annealing")},
      job.workers);
  job.evaluations += run.evaluations;
  Evidence& evidence = outcome.evidence.emplace(Evidence{.log_z = run.log_z,
                                                         .error = run.error,
                                                         .sharpened = true,
                                                         .information = Estimate::unknown,
                                                         .ess = run.ess,
                                                         .nested_log_z = Estimate::unknown,
                                                         .nested_error = Estimate::unknown,
                                                         .importance_calls = run.evaluations,
                                                         .pareto_k = run.pareto_k});
  if (job.problem.dimension() > 0) {
    const PriorDraws prior(job.problem, coordinates, options.seed, target / 3, job.workers);
    evidence.log_z -= prior.log_share();
    evidence.error = std::hypot(evidence.error, prior.log_share_error());
  }
  outcome.verdict =
      merge_verdicts(std::move(outcome.verdict), analysis::judge_annealed(evidence, target));
}

}  // namespace inlier::fitting
