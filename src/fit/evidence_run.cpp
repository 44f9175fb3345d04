#include "fit/evidence_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/evidence_verdict.hpp"
#include "analysis/verdict.hpp"
#include "fit/model_integrand.hpp"
#include "fit/peaks.hpp"
#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "model/terrain.hpp"
#include "sample/importance.hpp"
#include "sample/nested.hpp"
#include "sample/pareto.hpp"
#include "support/text.hpp"

namespace inlier::fitting {
namespace {

using Eigen::Index;
using sampling::NestedRun;

// A run costs about the fourth power of this.
constexpr std::size_t most_parameters = 200;
constexpr double lightest_peak = -10;
constexpr std::size_t most_peaks = 32;
constexpr std::uint64_t most_importance_draws = 50'000'000;

/// The true peaks that the search found, and its best point even if that is flat-topped or at a
/// wall, by Laplace's method.
struct KnownPeaks {
  KnownPeaks(std::span<const sampling::Mode> modes, const PriorDraws& prior,
             const sampling::Integrand& integrand, const Workers& workers) {
    for (const sampling::Mode& mode : modes) {
      const double log_odds = mode.log_mass - modes.front().log_mass;
      const bool believable = mode.settled || &mode == modes.data();
      if (!believable || log_odds < lightest_peak || blobs.size() == most_peaks) continue;
      const auto& [centre, root] = mode.whitening;
      sampling::Matrix a = sampling::Matrix::Zero(centre.size(), centre.size());
      a.topLeftCorner(root.dense.rows(), root.dense.rows()) = root.dense.transpose();
      a.diagonal().tail(root.diagonal.size()) = root.diagonal;
      blobs.emplace_back(std::exp(std::min(log_odds, 0.0)), centre, std::move(a));
      log_likelihood = std::max(
          log_likelihood, evaluated(integrand, centre.transpose(), workers).log_likelihood[0]);
      // Its error grows with the dimension, so this much is allowed for.
      const auto size = static_cast<double>(centre.size());
      least_log_z = std::max(least_log_z, mode.log_mass - prior.log_share() - 3 +
                                              size * (std::log(2 * std::numbers::pi) / 2 - 0.3));
    }
  }

  std::vector<sampling::Blob> blobs;
  double log_likelihood = sampling::minus_infinity;
  double least_log_z = sampling::minus_infinity;
};

// What is left of the user's budget, or else the default for one step.
std::uint64_t budget(const Job& job, double otherwise) {
  if (!job.options.max_evaluations) return static_cast<std::uint64_t>(otherwise);
  const auto total = static_cast<std::uint64_t>(*job.options.max_evaluations);
  return total - std::min(total, job.evaluations);
}

// Where the model may hide a narrow peak the run is wider and goes deeper, and each known peak gets
// enough live points not to die out by chance.
sampling::NestedSettings nested_settings(const Job& job, const KnownPeaks& peaks,
                                         double nanoseconds) {
  const bool rugged = is_rugged(job.problem.definition) || peaks.blobs.size() > 1;
  const std::size_t fewest = rugged ? 1000 : 200;
  const std::size_t usual =
      std::max({fewest, 30 * job.problem.dimension(), 150 * peaks.blobs.size()});
  return {.live_points = job.options.live_points.value_or(static_cast<int>(usual)),
          .tolerance = rugged ? 0.01 : 0.3,
          .seed = job.options.seed,
          .most_evaluations = budget(job, std::max(1e12 / nanoseconds, 2e5)),
          .known_peak = peaks.log_likelihood,
          .on_progress = job.tracker.fraction_of("nesting")};
}

sampling::ImportanceSettings importance_settings(const Job& job, const KnownPeaks& peaks,
                                                 double target, double nanoseconds) {
  const double usual =
      std::clamp(2e10 / nanoseconds, 1e5, 4e6) * std::max(1.0, 1e-4 / (target * target));
  return {.target_error = target,
          .least_ess = 1.0 * job.options.ess.value_or(1000),
          .seed = job.options.seed,
          .most_evaluations = std::min(budget(job, usual), most_importance_draws),
          .peaks = peaks.blobs,
          .on_progress = job.tracker.fraction_of("sharpening")};
}

double information(const sampling::Weighted& posterior, double log_z) {
  const auto weights = posterior.weights.array();
  const double sum =
      (weights > 0).select(weights * (posterior.batch.log_likelihood.array() - log_z), 0).sum();
  return std::max(0.0, sum / weights.sum());
}

Evidence evidence_of(const NestedRun& run, Index live) {
  constexpr std::array reasons = {"converged", "plateau", "budget"};
  return {.log_z = run.log_z,
          .error = run.error,
          .stopped = reasons.at(static_cast<std::size_t>(run.stop)),
          .live_points = static_cast<std::size_t>(live),
          .samples = static_cast<std::size_t>(run.dead.size()),
          .phantom_samples = static_cast<std::size_t>(run.posterior.batch.size() - run.dead.size()),
          .nested_calls = run.evaluations,
          .nested_log_z = run.log_z,
          .nested_error = run.error,
          .insertion_p = run.insertion.p_value(),
          .round_calls = run.round_evaluations};
}

std::vector<double> as_vector(const sampling::Vector& values) {
  return {values.begin(), values.end()};
}

}  // namespace

std::optional<std::string> obstacle_to_evidence(const model::Problem& problem) {
  const model::Definition& definition = problem.definition;
  for (const model::Unknown& unknown : definition.unknowns) {
    if (!unknown.has_flat_case()) continue;
    return definition.source.annotate(
        unknown.span,
        fmt::format(
            "the evidence depends on the width of every prior, and that of {} is flat. Give "
            "it a range, such as uniform(low, high).",
            in_quotes(unknown.name)));
  }
  for (const model::Observation& observation : definition.observations) {
    if (observation.weight == 1) continue;
    return definition.source.annotate(
        observation.span, "a tempered likelihood has no evidence. Leave tempered(…) out.");
  }
  if (problem.dimension() > most_parameters) {
    return fmt::format("{} has {} parameters; the limit for the evidence is {}",
                       definition.source.name, problem.dimension(), most_parameters);
  }
  return std::nullopt;
}

model::Space space_for_evidence(const model::Problem& problem) {
  // The early live points follow the priors, whose funnels this removes.
  return has_hierarchy(problem.definition) ? model::Space::non_centred
                                           : model::Space::unconstrained;
}

std::vector<std::vector<double>> reported_columns(model::VectorFunction& reporter,
                                                  const sampling::Points& points) {
  const std::vector<double> values =
      reporter(sampling::as_span(sampling::Matrix(points.transpose())));
  std::vector<std::vector<double>> columns;
  const auto by_point =
      sampling::Matrix::Map(values.data(), static_cast<Index>(reporter.size()), points.rows());
  for (const auto& number : by_point.rowwise()) columns.emplace_back(number.begin(), number.end());
  return columns;
}

EvidenceRun::EvidenceRun(Job& job)
    : coordinates(job.problem.definition, space_for_evidence(job.problem), job.centred()),
      reporter(fitting::reporter(job.problem, coordinates, job.workers)) {
  const Options& options = job.options;
  const PriorDraws prior(job.problem, coordinates, options.seed, options.evidence_error / 3,
                         job.workers);
  const Peaks searched =
      find_peaks(job, Posterior(job.problem, coordinates, model::Measure::coordinates, job.workers),
                 coordinates, reporter, budget(job, 4e6) / 4);
  job.evaluations += searched.found.evaluations;
  covered_all_periods = searched.covered_all_periods;
  const ModelIntegrand integrand(job.problem, coordinates, prior, job.workers);
  const KnownPeaks peaks(searched.found.modes, prior, integrand, job.workers);
  const double nanoseconds = integrand.shape().nanoseconds + 300;

  const sampling::NestedSettings settings = nested_settings(job, peaks, nanoseconds);
  NestedRun run = nested_sampling(integrand, settings, job.workers);
  job.evaluations += run.evaluations;
  if (run.stop == NestedRun::Stop::nothing_found) {
    throw Error(
        fmt::format("the likelihood is zero at almost all of {} draws from the priors, so nested "
                    "sampling cannot start. Narrow the priors, or raise --max-evaluations.",
                    run.evaluations));
  }
  evidence = evidence_of(run, settings.live_points);
  dead_points = {reported_columns(reporter, run.dead.points), as_vector(run.dead.log_likelihood),
                 as_vector(run.births)};
  likeliest = run.dead.points.bottomRows(1).transpose();
  posterior = std::move(run.posterior);

  double least_log_z = peaks.least_log_z;
  const double room = 1 - std::pow(prior.log_share_error() / options.evidence_error, 2);
  const double target = options.evidence_error * std::sqrt(std::max(room, 0.5));
  // A run that stalled on a plateau has no error at all, so a peak above it must be asked about
  // too.
  const bool stalled = run.stop == NestedRun::Stop::plateau &&
                       peaks.log_likelihood > dead_points.log_likelihood.back() + 0.1;
  if (run.error > target || stalled || least_log_z > run.log_z ||
      posterior.weights.sum() < options.ess.value_or(analysis::least_trusted_ess)) {
    sampling::ImportanceRun sharp = importance_sampling(
        integrand, posterior, importance_settings(job, peaks, target, nanoseconds), job.workers);
    job.evaluations += evidence.importance_calls = sharp.evaluations;
    if (sharp.evaluations > 0) evidence.pareto_k = sharp.pareto_k;
    evidence.sharpened = sharp.pareto_k < sampling::highest_pareto_k && std::isfinite(sharp.log_z);
    least_log_z = std::max(least_log_z, sharp.log_z - 3 * sharp.error);
    if (evidence.sharpened) {
      evidence.log_z = sharp.log_z;
      evidence.error = sharp.error;
      posterior = std::move(sharp.posterior);
    }
  }
  evidence.ess = posterior.weights.sum();
  evidence.information = information(posterior, evidence.log_z);
  evidence.error = std::hypot(evidence.error, prior.log_share_error());
  verdict = analysis::judge({.evidence = evidence,
                             .parameters = job.problem.dimension(),
                             .target_error = options.evidence_error,
                             .memory = run.insertion.memory(),
                             .least_log_z = least_log_z});
}

}  // namespace inlier::fitting
