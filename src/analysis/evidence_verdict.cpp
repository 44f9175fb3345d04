#include "analysis/evidence_verdict.hpp"

#include <algorithm>
#include <cmath>

#include "sample/pareto.hpp"
#include "support/diagnostics.hpp"

namespace inlier::analysis {
namespace {

// A slight fault in the nested run matters only if its own estimate is the one reported.
constexpr double least_p_alone = 1e-3;
constexpr double least_p_sharpened = 1e-6;
constexpr double most_memory = 0.5;
constexpr std::size_t live_points_per_parameter = 5;
constexpr std::size_t fewest_live_points = 50;

void judge_run(const EvidenceFindings& findings, Verdict& verdict) {
  const Evidence& evidence = findings.evidence;
  if (evidence.stopped == "budget") {
    add_diagnostic(verdict, "nested_budget");
  }
  const std::size_t needed =
      std::max(fewest_live_points, live_points_per_parameter * findings.parameters);
  if (evidence.live_points < needed) {
    add_diagnostic(verdict, "few_live_points",
                   {{"count", static_cast<double>(evidence.live_points)},
                    {"needed", static_cast<double>(needed)}});
  }
  if (evidence.insertion_p < (evidence.sharpened ? least_p_sharpened : least_p_alone)) {
    add_diagnostic(verdict, "insertion_order", {{"p_value", evidence.insertion_p}});
  } else if (findings.memory > most_memory) {
    add_diagnostic(verdict, "correlated_live_points", {{"correlation", findings.memory}});
  }
}

void note_shortfall(const Evidence& evidence, double target, Verdict& verdict) {
  if (evidence.error <= 1.2 * target) return;
  add_diagnostic(verdict, "evidence_error_above_target",
                 {{"error", evidence.error}, {"target", target}});
}

void judge_sharpening(const EvidenceFindings& findings, Verdict& verdict) {
  const Evidence& evidence = findings.evidence;
  const double gain = evidence.log_z - evidence.nested_log_z;
  const double chance = 5 * std::hypot(evidence.error, evidence.nested_error);
  if (evidence.sharpened && gain > chance) {
    add_diagnostic(verdict, "nested_shortfall", {{"difference", gain}});
  }
  if (evidence.sharpened && gain < -chance) {
    add_diagnostic(verdict, "evidence_disagreement", {{"difference", -gain}});
  } else if (!evidence.sharpened && findings.least_log_z > evidence.log_z + 4 * evidence.error) {
    add_diagnostic(verdict, "missed_mass");
  } else if (!evidence.sharpened && evidence.pareto_k >= sampling::highest_pareto_k) {
    add_diagnostic(verdict, "unreliable_importance_sampling",
                   {{"pareto_k", evidence.pareto_k}, {"limit", sampling::highest_pareto_k}});
  } else {
    note_shortfall(evidence, findings.target_error, verdict);
  }
}

}  // namespace

Verdict judge(const EvidenceFindings& findings) {
  Verdict verdict;
  judge_run(findings, verdict);
  judge_sharpening(findings, verdict);
  return verdict;
}

Verdict judge_annealed(const Evidence& evidence, double target_error) {
  Verdict verdict;
  if (!std::isfinite(evidence.log_z + evidence.error)) {
    add_diagnostic(verdict, "undefined_evidence");
  } else if (evidence.pareto_k >= sampling::highest_pareto_k) {
    add_diagnostic(verdict, "unreliable_annealing",
                   {{"pareto_k", evidence.pareto_k}, {"limit", sampling::highest_pareto_k}});
  }
  note_shortfall(evidence, target_error, verdict);
  return verdict;
}

}  // namespace inlier::analysis
