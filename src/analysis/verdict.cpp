#include "analysis/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier::analysis {
namespace {

constexpr double highest_chance_r_hat = 1.03;
constexpr double tolerable_missed_weight = 0.02;
constexpr double tolerable_divergence_rate = 5e-4;
constexpr std::size_t names_shown = 5;

// A parameter whose draws never moved has no diagnostics, and is as bad as can be.
Convergence convergence_of(const Estimate& estimate) {
  if (!std::isnan(estimate.r_hat)) {
    return {std::min(estimate.ess_bulk, estimate.ess_tail), estimate.r_hat};
  }
  return estimate.derived ? Convergence{} : Convergence{0, std::numeric_limits<double>::infinity()};
}

template <typename Test>
std::string names_where(std::span<const Estimate> estimates, Test test) {
  std::vector<std::string> names;
  for (const Estimate& estimate : estimates) {
    if (test(estimate)) names.push_back(estimate.name);
  }
  return listed(names, names_shown);
}

void judge_convergence(const Findings& findings, Verdict& verdict) {
  const Convergence worst = convergence(findings.estimates);
  std::string remedy =
      "Ask for more draws, or leave out --draws so that sampling goes on as long as it needs.";
  if (findings.ess_target || findings.out_of_budget) {
    remedy = fmt::format(
        "{}The data may not determine every parameter: look for two that do the same job{}.",
        findings.out_of_budget ? "The budget ran out, and --max-evaluations raises it. " : "",
        findings.has_flat_prior ? ", and give flat priors a range" : ", or narrow the priors");
  }
  const double needed =
      std::min(least_trusted_ess, findings.ess_target.value_or(least_trusted_ess));
  const auto disagrees = [](const Estimate& e) {
    return convergence_of(e).largest_r_hat >= highest_r_hat;
  };
  // Among thousands of parameters that have converged, some R-hats are a little high by chance.
  const bool by_chance =
      worst.largest_r_hat < highest_chance_r_hat &&
      100 * std::ranges::count_if(findings.estimates, disagrees) <= std::ssize(findings.estimates);
  if (worst.largest_r_hat >= highest_r_hat && !by_chance) {
    add_diagnostic(verdict, "high_r_hat",
                   {{"parameters", names_where(findings.estimates, disagrees)},
                    {"r_hat", worst.largest_r_hat},
                    {"limit", highest_r_hat},
                    {"remedy", remedy}});
  } else if (worst.least_ess < needed) {
    const auto fails = [&](const Estimate& e) { return convergence_of(e).least_ess < needed; };
    add_diagnostic(verdict, "low_ess",
                   {{"parameters", names_where(findings.estimates, fails)},
                    {"ess", worst.least_ess},
                    {"needed", needed},
                    {"remedy", remedy}});
  } else if (worst.least_ess < findings.ess_target.value_or(0)) {
    add_diagnostic(verdict, "ess_below_target",
                   {{"ess", worst.least_ess}, {"target", findings.ess_target.value_or(0)}});
  }
}

void judge_trajectories(const Findings& findings, Verdict& verdict) {
  const auto draws = static_cast<double>(findings.sampler.chains * findings.sampler.draws);
  const auto divergences = static_cast<double>(findings.sampler.divergences);
  if (divergences > tolerable_divergence_rate * draws) {
    const std::string hint =
        findings.may_jump ? " If the curve has a step at k, write it as logistic((x - k)/width)."
                          : "";
    add_diagnostic(verdict, "divergences",
                   {{"count", divergences}, {"draws", draws}, {"hint", hint}});
  } else if (divergences > 0) {
    add_diagnostic(verdict, "few_divergences", {{"count", divergences}, {"draws", draws}});
  }
  if (const auto count = static_cast<double>(findings.longest_trajectories); count * 20 > draws) {
    add_diagnostic(verdict, "max_tree_depth", {{"count", count}, {"draws", draws}});
  }
}

void judge_modes(const Findings& findings, Verdict& verdict) {
  if (findings.modes.size() > 1) {
    const Mode& first = findings.modes[0];
    const Mode& second = findings.modes[1];
    const std::size_t clearest = widest_gap(first, second).index;
    const double apart = std::abs(second.means[clearest] / first.means[clearest] - 1);
    const auto digits = static_cast<int>(std::fmin(std::fmax(3 - std::log10(apart), 6), 17));
    add_diagnostic(verdict, "several_modes",
                   {{"count", static_cast<double>(findings.modes.size())},
                    {"parameter", findings.estimates[clearest].name},
                    {"first", fmt::format("{:.{}g}", first.means[clearest], digits)},
                    {"second", fmt::format("{:.{}g}", second.means[clearest], digits)},
                    {"first_percent", 100 * first.weight},
                    {"second_percent", 100 * second.weight}});
    if (findings.missed_weight > tolerable_missed_weight) {
      add_diagnostic(verdict, "missed_modes", {{"percent", 100 * findings.missed_weight}});
    }
  }
  if (!findings.covered_all_periods) add_diagnostic(verdict, "incomplete_period_search");
  if (findings.relabelled_modes) add_diagnostic(verdict, "relabelled_modes");
  if (findings.confirming_starts == 1 && findings.starts > 1) {
    add_diagnostic(verdict, "unconfirmed_mode", {{"starts", static_cast<double>(findings.starts)}});
  }
}

}  // namespace

Convergence convergence(std::span<const Estimate> estimates) {
  Convergence worst;
  for (const Estimate& estimate : estimates) {
    const Convergence own = convergence_of(estimate);
    worst = {std::min(worst.least_ess, own.least_ess),
             std::max(worst.largest_r_hat, own.largest_r_hat)};
  }
  return worst;
}

Gap widest_gap(const Mode& a, const Mode& b) {
  Gap widest;
  for (std::size_t i = 0; i < a.means.size(); ++i) {
    const double sds = std::abs(a.means[i] - b.means[i]) / std::hypot(a.sds[i], b.sds[i]);
    if (sds > widest.sds) widest = {i, sds};
  }
  return widest;
}

Verdict judge(const Findings& findings) {
  Verdict verdict = judge_posterior(findings);
  judge_convergence(findings, verdict);
  judge_trajectories(findings, verdict);
  return verdict;
}

Verdict judge_posterior(const Findings& findings) {
  Verdict verdict;
  judge_modes(findings, verdict);
  const std::string undefined =
      names_where(findings.estimates, [](const Estimate& e) { return std::isnan(e.mean); });
  if (!undefined.empty()) {
    add_diagnostic(verdict, "undefined_summary", {{"parameters", undefined}});
  }
  return verdict;
}

}  // namespace inlier::analysis
