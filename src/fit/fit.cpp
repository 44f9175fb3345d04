// Runs a fit from beginning to end.
#include "inlier/fit.hpp"

#include <algorithm>
#include <utility>

#include "analysis/best_mode.hpp"
#include "analysis/constraints.hpp"
#include "analysis/goodness_of_fit.hpp"
#include "analysis/residual_checks.hpp"
#include "analysis/verdict.hpp"
#include "fit/attempt.hpp"
#include "fit/contents.hpp"
#include "fit/figure_options.hpp"
#include "fit/nested_outcome.hpp"
#include "fit/posterior.hpp"
#include "fit/prepared.hpp"
#include "fit/recentre.hpp"
#include "fit/reporter.hpp"
#include "fit/starts.hpp"
#include "fit/swept_evidence.hpp"
#include "fit/swept_start.hpp"
#include "gpu/offload.hpp"
#include "model/row_results.hpp"
#include "sample/probe.hpp"
#include "support/diagnostics.hpp"

namespace inlier {
namespace {

using fitting::Outcome;
using fitting::Patience;
using model::Space;

// A hierarchy samples well as written when the data pin its members down, and non-centred when they
// do not. Which holds shows only on trying.
Outcome best_outcome(fitting::Job& job) {
  std::vector<std::pair<Space, Patience>> plans = {{Space::unconstrained, Patience::full}};
  if (has_hierarchy(job.problem.definition)) {
    plans.insert(plans.begin(),
                 {{Space::unconstrained, Patience::none}, {Space::non_centred, Patience::full}});
  }
  model::Straightening plain = job.centred(fitting::straightening_for_sweeps(job.problem));
  // Straightened coordinates hold near the rough fit, and the posterior may reach further.
  bool straightens = job.guide && !job.guide->straightening.empty() && plans.size() == 1;
  if (straightens) plans.push_back(plans.front());
  // A rotation holds everywhere.
  if (straightens) plain.rotations = job.guide->straightening.rotations;
  const auto merit = [](const Outcome& outcome) {
    return std::pair(outcome.verdict.ok, analysis::convergence(outcome.estimates).least_ess);
  };
  Outcome best;
  bool ran_as_written = false;
  for (const auto& [space, patience] : plans) {
    if (space == Space::unconstrained && ran_as_written) continue;
    std::optional<Outcome> outcome =
        attempt(job, space, patience, straightens ? job.guide->straightening : plain);
    if (!outcome) continue;
    ran_as_written =
        ran_as_written || (space == Space::unconstrained && !std::exchange(straightens, false));
    const bool last = outcome->verdict.ok || outcome->out_of_budget;
    if (best.estimates.empty() || merit(*outcome) > merit(best)) best = std::move(*outcome);
    if (last) break;
  }
  return best;
}

Outcome outcome_with_evidence(fitting::Job& job) {
  fitting::EvidenceRun run(job);
  // NUTS has a budget of its own.
  const std::uint64_t spent = std::exchange(job.evaluations, 0);
  Outcome outcome =
      job.options.sampler == Sampler::nested ? nested_outcome(job, run) : best_outcome(job);
  job.evaluations += spent;
  outcome.evidence = run.evidence;
  outcome.dead_points = std::move(run.dead_points);
  outcome.verdict = merge_verdicts(std::move(outcome.verdict), run.verdict);
  return outcome;
}

// Returns `std::nullopt` if it cannot start, or fails its checks.
std::optional<Outcome> try_nested_sampling(fitting::Job& job) {
  // Only the posterior is needed, so the run is narrower than for an evidence.
  Options narrower = job.options;
  narrower.live_points = narrower.live_points.value_or(400);
  narrower.evidence_error = 0.1;
  fitting::Job nested_job{.problem = job.problem,
                          .options = narrower,
                          .workers = job.workers,
                          .tracker = job.tracker,
                          .guide = job.guide,
                          .evaluations = 0};
  std::optional<fitting::EvidenceRun> run;
  try {
    run.emplace(nested_job);
  } catch (const Error&) {
    return std::nullopt;
  }
  Outcome outcome = nested_outcome(nested_job, *run);
  job.evaluations += nested_job.evaluations;
  if (!outcome.verdict.ok || !run->verdict.ok) return std::nullopt;
  add_diagnostic(outcome.verdict, "nested_fallback");
  return outcome;
}

// Nested sampling needs no gradient, and so copes with the plateaus and funnels that defeat NUTS.
// It is not tried if the user chose the sampler or limited its work.
Outcome sample_with_fallback(fitting::Job& job) {
  constexpr std::size_t max_fallback_dimension = 16;
  constexpr std::size_t max_fallback_rows = 2000;
  // A nested run of such a model costs about as much.
  const auto evaluations_before_fallback =
      static_cast<std::uint64_t>(250 * std::max(1000, job.options.ess.value_or(0)));
  const Options& options = job.options;
  const model::Definition& definition = job.problem.definition;
  const bool may_fall_back =
      !options.sampler && !options.draws && !options.max_evaluations &&
      job.problem.dimension() <= max_fallback_dimension &&
      job.problem.binding.selected.count <= max_fallback_rows &&
      std::ranges::none_of(definition.unknowns, &model::Unknown::has_improper_case) &&
      std::ranges::all_of(definition.observations,
                          [](const auto& one) { return one.processes.empty(); });
  if (!may_fall_back) return best_outcome(job);
  job.max_evaluations = evaluations_before_fallback;
  Outcome outcome = best_outcome(job);
  job.max_evaluations.reset();
  if (outcome.verdict.ok) return outcome;
  if (std::optional<Outcome> nested = try_nested_sampling(job)) return *std::move(nested);
  if (!outcome.out_of_budget) return outcome;
  const std::uint64_t spent = std::exchange(job.evaluations, 0);
  outcome = best_outcome(job);
  job.evaluations += spent;
  return outcome;
}

// With nothing to sample, the evidence is the likelihood.
Outcome fixed_outcome(const fitting::Job& job) {
  model::Coordinates none(job.problem.definition, Space::unconstrained);
  const fitting::Posterior posterior(job.problem, none, model::Measure::likelihood, job.workers);
  const double log_z = sampling::Probe(posterior).at({});
  if (!std::isfinite(log_z)) fitting::fail_as_nowhere_finite(job.problem, {});
  Outcome outcome{.sampler = {"none"}};
  if (posterior.shape().is_swept()) {
    const std::array density = {posterior.density(1)};
    sampling::Random random(job.options.seed, sampling::Purpose::chain);
    for (std::size_t i = 0; i < 2 * model::fewest_draws; ++i) {
      density.front()->sweep(nullptr, random, /*kept=*/i >= model::fewest_draws / 8);
    }
    outcome.swept_rows = posterior.swept_rows(density);
  }
  if (job.options.wants_evidence()) {
    outcome.evidence = Evidence{.log_z = log_z, .nested_log_z = log_z};
  }
  return outcome;
}

Outcome outcome_of(fitting::Job& job) {
  if (job.problem.dimension() == 0) return fixed_outcome(job);
  if (!is_swept(job.problem.definition)) {
    return job.options.wants_evidence() ? outcome_with_evidence(job) : sample_with_fallback(job);
  }
  Outcome outcome = best_outcome(job);
  if (job.options.sampler == Sampler::nested) {
    add_diagnostic(outcome.verdict, "nested_unavailable");
  }
  return outcome;
}

void estimate_rows(const fitting::Job& job, Outcome& outcome, Fit::Contents& contents) {
  const model::Definition& definition = job.problem.definition;
  std::vector<std::span<const double>> parameters(outcome.draws.begin(), outcome.draws.end());
  parameters.resize(job.problem.dimension());
  outcome.swept_rows.resize(definition.observations.size());
  job.tracker.stage("weighing rows",
                    definition.observations.size() * job.problem.binding.selected.count);
  model::RowSummer summer;
  if (job.gpu != nullptr) {
    summer = [&](const auto& program, const auto& bound, const model::DrawBatches& draws) {
      return gpu::sums_over_draws(program, bound, draws.positions, draws.stride, *job.gpu);
    };
  }
  for (std::size_t i = 0; i < definition.observations.size(); ++i) {
    contents.add(model::row_results(
        job.problem, i, parameters, std::move(outcome.swept_rows[i]), job.workers,
        [&](std::size_t done) { job.tracker.advance(done); }, summer));
  }
}

Verdict judge_fit(const model::Problem& problem, const defaults::Completion& completion,
                  Outcome& outcome, Fit::Contents& contents) {
  const std::vector<std::span<const double>> draws(outcome.draws.begin(), outcome.draws.end());
  Verdict verdict =
      analysis::assign_constraints(problem, draws, completion.open_ends, outcome.estimates);
  std::vector<double> medians;
  const std::vector<Estimate> estimates = analysis::within_best_mode(
      outcome.estimates, outcome.draws, outcome.modes, contents.interval);
  std::ranges::transform(std::span(estimates).first(problem.dimension()),
                         std::back_inserter(medians), &Estimate::median);
  for (std::size_t i = 0; i < contents.observations.size(); ++i) {
    RowEstimates& rows = contents.observations[i];
    const analysis::Residuals residuals(problem, problem.definition.observations[i], rows, medians);
    rows.goodness_of_fit = analysis::compute_goodness_of_fit(residuals);
    verdict = merge_verdicts(std::move(verdict),
                             analysis::judge_residuals(residuals, rows.goodness_of_fit));
  }
  return verdict;
}

template <typename Item>
std::vector<Item> reordered(std::vector<Item> items, std::span<const std::size_t> order) {
  std::vector<Item> result;
  result.reserve(order.size());
  for (const std::size_t i : order) result.push_back(std::move(items[i]));
  return result;
}

void take_outcome(const model::Problem& problem, Outcome outcome, Fit::Contents& contents) {
  const std::vector<std::size_t> order = fitting::written_order(problem);
  contents.parameters = reordered(std::move(outcome.estimates), order);
  contents.draws = reordered(std::move(outcome.draws), order);
  for (const Mode& mode : outcome.modes) {
    contents.modes.push_back(
        {mode.weight, reordered(mode.means, order), reordered(mode.sds, order)});
  }
  contents.statistics = std::move(outcome.statistics);
  contents.sampler = std::move(outcome.sampler);
  contents.verdict = std::move(outcome.verdict);
  add_data_notes(contents.verdict, problem.binding.notes);
  contents.evidence = std::move(outcome.evidence);
  contents.dead_points = std::move(outcome.dead_points);
  if (!contents.dead_points.values.empty()) {
    contents.dead_points.values = reordered(std::move(contents.dead_points.values), order);
  }
  contents.describe(problem);
}

}  // namespace

Fit fitting::run_fit(const model::Problem& problem, const Model& model, const Options& options,
                     Clock::time_point began, const defaults::Completion& completion,
                     gpu::Queue* gpu) {
  if (options.device == Device::gpu && gpu == nullptr) {
    throw Error(
        "--device gpu fits many groups at once, and so needs --by or --by-file. One table is "
        "fitted sooner on the CPU.");
  }
  const bool one_thread = problem.function != nullptr && !problem.function->thread_safe;
  const Workers workers(one_thread ? 1 : options.threads, options.interrupt);
  Tracker tracker(options);
  Job job{problem, options, workers, tracker, gpu};
  Outcome outcome = outcome_of(job);
  recentre_angles(job, outcome);

  Fit::Contents contents{.table = problem.table,
                         .model = model,
                         .names = name_roles(problem),
                         .columns = problem.binding.columns,
                         .used = problem.binding.used,
                         .seed = options.seed,
                         .interval = options.interval,
                         .figures = figure_options_for(problem, options)};
  estimate_rows(job, outcome, contents);
  if (options.wants_evidence() && is_swept(problem.definition)) {
    add_swept_evidence(job, contents.observations, outcome);
  }
  outcome.verdict = merge_verdicts(merge_verdicts(completion.verdict, outcome.verdict),
                                   judge_fit(problem, completion, outcome, contents));
  take_outcome(problem, std::move(outcome), contents);
  contents.sampler.evaluations = job.evaluations + completion.evaluations;
  contents.sampler.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  return Fit(std::make_shared<const Fit::Contents>(std::move(contents)));
}

fitting::PreparedFit::PreparedFit(const Table& table, const Model& model, const Options& options,
                                  graph::ProgramCache* programs)
    : whole_(table, model, options) {
  whole_.problem.programs = programs;
  if (const auto obstacle = whole_.obstacle_to_evidence(); obstacle && options.wants_evidence()) {
    throw Error(*obstacle);
  }
  check_figure_options(std::array{&std::as_const(whole_).problem}, options.figures);
}

Fit fitting::PreparedFit::run(const Options& options, gpu::Queue* gpu) const {
  return run_fit(whole_.problem, whole_.model, options, began_, whole_.completion, gpu);
}

Fit fit(const Table& table, const Model& model, const Options& options) {
  options.validate();
  return fitting::PreparedFit(table, model, options).run(options);
}

Fit fit(const Table& table, const Options& options) {
  return fit(table, Model::line(table, options.defaults), options);
}

Fit sample(const Likelihood& likelihood, const Model& priors, const Options& options) {
  options.validate();
  if (!likelihood.log_likelihood && !likelihood.of_batch) {
    throw Error("the likelihood has no log_likelihood function");
  }
  const model::Problem problem(priors.syntax(), likelihood);
  if (const auto obstacle = fitting::obstacle_to_evidence(problem);
      obstacle && options.wants_evidence())
    throw Error(*obstacle);
  fitting::check_figure_options(std::array{&problem}, options.figures);
  return fitting::run_fit(problem, priors, options);
}

std::vector<std::string> parameter_names(const Model& priors) {
  return fitting::name_roles(model::Problem(priors.syntax())).parameters;
}

}  // namespace inlier
