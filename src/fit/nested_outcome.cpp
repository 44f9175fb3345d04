#include "fit/nested_outcome.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>

#include "analysis/summariser.hpp"
#include "analysis/verdict.hpp"
#include "fit/peaks.hpp"
#include "fit/reporter.hpp"
#include "fit/stopping.hpp"
#include "sample/clusters.hpp"
#include "sample/importance.hpp"
#include "support/diagnostics.hpp"

namespace inlier::fitting {
namespace {

using Eigen::Index;
using sampling::Indices;
using Columns = std::vector<std::vector<double>>;

constexpr double lightest_mode = 0.002;
constexpr std::size_t fewest_draws_of_a_mode = 5;

Mode mode_of(const Indices& members, const Columns& draws) {
  Mode mode{static_cast<double>(members.size())};
  std::vector<double> values(members.size());
  for (const std::vector<double>& all : draws) {
    std::ranges::transform(members, values.begin(),
                           [&](Index draw) { return all[static_cast<std::size_t>(draw)]; });
    const analysis::Spread spread = analysis::spread(values);
    mode.means.push_back(spread.mean);
    mode.sds.push_back(spread.sd);
  }
  return mode;
}

// Groups that no reported number tells apart are one mode, and those too light to describe are left
// out of the list.
std::vector<Mode> modes_of(const Indices& group_of, const Columns& draws) {
  std::map<Index, Indices> by_group;
  for (std::size_t i = 0; i < group_of.size(); ++i) {
    by_group[group_of[i]].push_back(static_cast<Index>(i));
  }
  std::vector<Indices> groups;
  for (auto& entry : by_group) groups.push_back(std::move(entry.second));
  std::ranges::stable_sort(groups, std::greater(), &Indices::size);
  const auto fewest =
      std::max(fewest_draws_of_a_mode,
               static_cast<std::size_t>(lightest_mode * static_cast<double>(group_of.size())));
  std::vector<Mode> modes;
  std::vector<Indices> members;
  for (const Indices& group : groups) {
    if (group.size() < fewest) break;
    Mode mode = mode_of(group, draws);
    const auto same = std::ranges::find_if(modes, [&](const Mode& kept) {
      return analysis::widest_gap(kept, mode).sds < analysis::distinct_in_sds;
    });
    if (same == modes.end()) {
      modes.push_back(std::move(mode));
      members.push_back(group);
    } else {
      Indices& both = members[static_cast<std::size_t>(same - modes.begin())];
      both.append_range(group);
      *same = mode_of(both, draws);
    }
  }
  if (modes.size() < 2) {
    Indices all(group_of.size());
    std::ranges::iota(all, 0);
    modes = {mode_of(all, draws)};
  }
  double total = 0;
  for (const Mode& mode : modes) total += mode.weight;
  for (Mode& mode : modes) mode.weight /= total;
  std::ranges::stable_sort(modes, std::greater(), &Mode::weight);
  return modes;
}

std::vector<double> at_summit(Job& job, EvidenceRun& run, const sampling::Mixture& mixture,
                              model::Measure measure, const sampling::Vector& start) {
  const Index nearest = sampling::largest_of_rows(mixture.at(start.transpose()).shares).front();
  const sampling::Matrix& root = mixture.blobs[static_cast<std::size_t>(nearest)].root;
  return run.reporter(
      sampling::as_span(summit(job, run.coordinates, measure, {start, {root, {}}})));
}

}  // namespace

Outcome nested_outcome(Job& job, EvidenceRun& run) {
  const Options& options = job.options;
  const sampling::Weighted& posterior = run.posterior;
  const double usual =
      std::max(std::clamp(run.evidence.ess, 2000.0, 10'000.0), 2.0 * options.ess.value_or(0));
  const auto count = static_cast<std::size_t>(options.draws.value_or(static_cast<int>(usual)));
  check_storable(1, count, run.reporter.size());
  sampling::Random random(options.seed, sampling::Purpose::resampling);
  Indices rows = sampling::resample(posterior.weights, static_cast<Index>(count), random);
  sampling::shuffle(rows, random);
  const sampling::Batch drawn = posterior.batch.picked(rows);
  const double ess = posterior.thinned(static_cast<Index>(count), random).weights.sum();

  Outcome outcome{
      .estimates = named_estimates(job.problem),
      .draws = reported_columns(run.reporter, drawn.points),
      .sampler = {"nested", std::string(simd::chosen_instruction_set().name), 1, 0, count}};
  const sampling::Vector log_densities = drawn.log_prior + drawn.log_likelihood;
  for (const double log_density : log_densities) {
    outcome.statistics.push_back(
        {log_density, Estimate::unknown, Estimate::unknown, Estimate::unknown});
  }
  const sampling::Mixture mixture = mixture_around(posterior, random);
  Index densest = 0;
  log_densities.maxCoeff(&densest);
  Index likeliest = 0;
  const bool beaten =
      drawn.log_likelihood.maxCoeff(&likeliest) > run.dead_points.log_likelihood.back();
  const std::vector<double> map =
      at_summit(job, run, mixture, model::Measure::parameters, drawn.points.row(densest));
  const std::vector<double> max_likelihood =
      at_summit(job, run, mixture, model::Measure::likelihood,
                beaten ? sampling::Vector(drawn.points.row(likeliest)) : run.likeliest);
  for (std::size_t i = 0; i < outcome.estimates.size(); ++i) {
    Estimate& estimate = outcome.estimates[i];
    analysis::describe(outcome.draws[i], options.interval, estimate);
    estimate.ess_bulk = estimate.ess_tail = ess;
    estimate.map = map[i];
    estimate.max_likelihood = max_likelihood[i];
  }
  outcome.modes = modes_of(connected_groups(mixture, drawn.points), outcome.draws);
  outcome.verdict = analysis::judge_posterior({.estimates = outcome.estimates,
                                               .modes = outcome.modes,
                                               .covered_all_periods = run.covered_all_periods});
  if (ess < 0.95 * std::min<double>(analysis::least_trusted_ess, options.ess.value_or(INT_MAX))) {
    add_diagnostic(
        outcome.verdict, "low_ess",
        {{"parameters", "the posterior"},
         {"ess", ess},
         {"needed", analysis::least_trusted_ess},
         {"remedy", run.evidence.ess > 2 * ess ? "Leave out --draws." : "Raise --live-points."}});
  } else if (ess < options.ess.value_or(0)) {
    add_diagnostic(outcome.verdict, "ess_below_target",
                   {{"ess", ess}, {"target", 1.0 * options.ess.value_or(0)}});
  }
  return outcome;
}

}  // namespace inlier::fitting
