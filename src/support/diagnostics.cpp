#include "support/diagnostics.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace inlier {
namespace {

struct Wording {
  std::string_view code;
  Diagnostic::Severity severity;
  std::string_view pattern;
};

constexpr auto problem = Diagnostic::Severity::problem;
constexpr auto note = Diagnostic::Severity::note;

// docs/verdict.md lists these codes.
constexpr auto wordings = std::to_array<Wording>({
    // The data and the model.
    {"data", note, "{text}"},
    {"unused_table", note, "The model reads no column of {source}."},
    {"unused_error", note,
     "Not used, though it looks like an error: {columns}. --yerr, --xerr, the noise or "
     "measured(x, error) can take it."},
    {"unused_correlation", note,
     "Not used, though it looks like a correlation: {columns}. measured(x, error, rho=…) can take "
     "it."},
    {"possible_misspelling", note, "{name} is no column, so it is a parameter.{suggestion}"},
    {"limits_without_errors", note,
     "Some limits of {observation} have no error, so each row that lacks one takes the median."},
    {"undefined_density", problem,
     "The density is not finite at {count:.0f} of {draws:.0f} prior draws. For "
     "example:\n{example}"},
    {"zero_density", note,
     "The density is zero at {count:.0f} of {draws:.0f} prior draws. For example:\n{example}"},

    // The defaults.
    {"exact_fit", note,
     "But for any outliers, {observation} lies exactly on the curve, so the parameters are exact. "
     "Their errors and the size of the noise show only the rounding of the arithmetic."},
    {"far_rows", note,
     "Far out in an input, and rejected by the fit to the other rows: {rows}. With {pronoun} "
     "trusted, least squares gives {estimates}."},
    {"tied_values", note,
     "{observation} is exactly {value} in {count:.0f} rows. Each is fitted as a value {side} "
     "{threshold}, or as a dropout."},
    {"no_oscillation", problem,
     "The data do not determine {parameter}: noise alone could give as strong an oscillation at "
     "one of the frequencies tried. If it is known roughly, give it a prior."},
    {"no_transit", problem,
     "No transit stands out from the noise. If its period and t0 are known, give them priors."},
    {"single_transit", problem,
     "The data hold only one transit, and so do not determine {parameter}. Give it a prior or a "
     "value."},

    // The parameters.
    {"one_sided_parameter", note,
     "The posterior of {parameter} is pressed against its prior's bound of {bound:.6g}, so the "
     "data "
     "give only {limit} limit."},
    {"unconstrained_parameter", note,
     "The data do not determine {parameter}: its posterior reaches both ends of its prior."},
    {"undefined_summary", note, "In some draws {parameters} is not finite, so it has no summary."},
    {"several_modes", note,
     "The data allow {count:.0f} separate solutions. The likeliest ({first_percent:.0f}%) has "
     "{parameter} near {first}, and the next ({second_percent:.0f}%) near {second}. The table has "
     "the likeliest alone. To choose between them, use a prior or require."},
    {"missed_modes", problem,
     "The chains missed about {percent:.0f}% of the probability, which lies in other solutions."},
    {"relabelled_modes", note,
     "Other values of the parameters give the very same fit, as when two components swap or a "
     "phase turns full circle. One such labelling is shown; require picks which."},
    {"incomplete_period_search", note,
     "The priors allow more cycles than the search for a period could step through, so the "
     "shortest periods may hide a better fit. Narrow the prior of the period."},
    {"unconfirmed_mode", note,
     "Only one of {starts:.0f} starts reached this solution, so a better one may exist. Narrower "
     "priors make the search surer."},

    // The residuals.
    {"misfit", note,
     "The residuals of {observation} are not independent: the curve misfits, or neighbouring rows "
     "share an error. This is the best approximating curve, with errors widened {factor:.2g} "
     "times to match."},
    {"shared_offsets", note,
     "Replicates of {observation} may share an error, so the errors are widened {factor:.2g} "
     "times."},
    {"correlated_residuals", note,
     "The residuals of {observation} {pattern} along {input} (neighbours correlate by "
     "{correlation:.2f}), so the curve misses something and its errors are too small. Extend it, "
     "or add a term such as + gp(matern32({input}))."},
    {"poor_fit", problem,
     "The rows of {observation} scatter {ratio:.2g} times as much as {reference} (chi-square "
     "{chi_square:.0f} for {degrees_of_freedom:.0f} degrees of freedom). The parameters' errors "
     "are then too small: {remedy}."},
    {"extra_scatter", note,
     "The rows of {observation} scatter {ratio:.2g} times as much as their error bars. The fit "
     "allows for that as extra scatter."},
    {"errors_too_large", note,
     "The error bars of {observation} look too large: the rows scatter {ratio:.2g} times as much. "
     "The parameters' errors are then too large also."},
    {"uninformative_rows", note,
     "The error of {observation} is over {factor:.0f} times the usual in {row_count} ({rows}), "
     "which so {verb} the fit almost nothing."},
    {"many_outliers", note,
     "{percent:.0f}% of the values of {observation} count as outliers, near the half beyond which "
     "good and bad cannot be told apart. The curve may be the wrong one, or the rows may be two "
     "populations."},
    {"outlier_run", note,
     "{count:.0f} outliers of {observation} lie side by side along {input}, all {side} the curve, "
     "from row {first_row} to row {last_row}. They may be a real feature, such as a spectral line "
     "or a flare, and not noise."},
    {"curved_measurement", problem,
     "The curve of {observation} bends too much within one error bar of its input for "
     "measured(…), which is exact only for a line. Give each row a true input of its own, as in "
     "t[row] ~ normal(x, xerr)."},

    // NUTS.
    {"high_r_hat", problem,
     "The chains do not agree on {parameters} (R-hat up to {r_hat:.3f}; it should be under "
     "{limit}). {remedy}"},
    {"low_ess", problem,
     "There are too few independent draws of {parameters} (ESS down to {ess:.0f}; {needed:.0f} are "
     "needed). {remedy}"},
    {"ess_below_target", note,
     "Sampling stopped at an ESS of {ess:.0f}, short of the target of {target:.0f}. That is enough "
     "to trust the summary."},
    {"divergences", problem,
     "{count:.0f} of {draws:.0f} trajectories diverged, so part of the posterior may be missing. "
     "The density has a sharp feature or is undefined nearby: keep scales away from zero with "
     "their priors, and bound parameters to where the curve exists.{hint}"},
    {"few_divergences", note,
     "{count:.0f} of {draws:.0f} trajectories diverged: too few to move the summary."},
    {"max_tree_depth", note,
     "{count:.0f} of {draws:.0f} trajectories were cut short at the longest length. The posterior "
     "is a thin curved ridge, which makes sampling slow."},
    {"nested_fallback", note,
     "NUTS failed its diagnostics, so the draws come from nested sampling."},

    // Nested sampling and the evidence.
    {"nested_unavailable", note,
     "Nested sampling cannot sum over the outliers beside a Gaussian process, so the draws come "
     "from NUTS, and the evidence from annealing."},
    {"nested_budget", problem,
     "The budget ran out before nested sampling had found the bulk of the evidence. "
     "--max-evaluations raises it."},
    {"few_live_points", problem,
     "{count:.0f} live points are too few to find the mass; this model needs at least "
     "{needed:.0f}. Leave out --live-points."},
    {"insertion_order", problem,
     "The insertion-order test fails (p = {p_value:.1g}): new live points are not fair draws, so "
     "mass may have been lost. Raise --live-points, or narrow the priors."},
    {"correlated_live_points", problem,
     "New live points stay too near the old ones (their insertion orders correlate by "
     "{correlation:.2f}), so mass may have been lost. Raise --live-points, or narrow the priors."},
    {"nested_shortfall", note,
     "The nested run alone fell {difference:.2g} short in log Z, having missed mass that the other "
     "methods found. If more may be hiding, raise --live-points or narrow the priors."},
    {"evidence_disagreement", problem,
     "The nested run and importance sampling disagree on log Z by {difference:.2g}, far more than "
     "their errors. Raise --live-points, or narrow the priors."},
    {"missed_mass", problem,
     "Nested sampling missed mass that the other methods found, so log Z is too low. Raise "
     "--live-points, or narrow the priors."},
    {"unreliable_importance_sampling", note,
     "Importance sampling was unreliable (Pareto k = {pareto_k:.2f}; it should be under {limit}), "
     "so log Z is the nested run's, with its wider error. More --live-points narrow it."},
    {"unreliable_annealing", note,
     "A few weights rule log Z (Pareto k = {pareto_k:.2f}; it should be under {limit}), so it may "
     "be too low by more than its error. A smaller --evidence-error buys more of them."},
    {"undefined_evidence", problem,
     "The evidence could not be estimated: its weights are not finite."},
    {"evidence_error_above_target", note,
     "The error of log Z is {error:.2g}, short of the target of {target}."},

    // Comparisons and catalogues.
    {"ranked_by_loo", note,
     "The models are ranked by leave-one-out prediction, for want of an evidence:\n{reason}"},
    {"shared_far_rows", note,
     "{row_count} far out in an input, which the fit to the other rows rejects, {verb} left out of "
     "every model."},
    {"unreliable_loo", note,
     "{model}: leaving out any of {row_count} moves the fit too far to estimate (Pareto k above "
     "0.7), so its elpd is likely too high."},
    {"failed", problem, "{reason}"},
});

}  // namespace

void Verdict::add(Diagnostic diagnostic) {
  const bool is_problem = diagnostic.severity == problem;
  ok = ok && !is_problem;
  (is_problem ? problems : notes).push_back(diagnostic.message);
  diagnostics.push_back(std::move(diagnostic));
}

void add_diagnostic(Verdict& verdict, std::string_view code, Diagnostic::Values values) {
  const Wording& wording = wordings.at(static_cast<std::size_t>(
      std::ranges::find(wordings, code, &Wording::code) - wordings.begin()));
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const auto& entry : values) {
    std::visit(
        [&](const auto& value) { arguments.push_back(fmt::arg(entry.first.c_str(), value)); },
        entry.second);
  }
  std::string message = fmt::vformat(wording.pattern, arguments);
  verdict.add({std::string(code), wording.severity, std::move(message), std::move(values)});
}

void add_data_notes(Verdict& verdict, const std::vector<std::string>& notes) {
  for (const std::string& text : notes) add_diagnostic(verdict, "data", {{"text", text}});
}

Verdict merge_verdicts(Verdict first, const Verdict& second) {
  for (const Diagnostic& diagnostic : second.diagnostics) first.add(diagnostic);
  return first;
}

}  // namespace inlier
