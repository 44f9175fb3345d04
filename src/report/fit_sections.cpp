#include "report/fit_sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/best_mode.hpp"
#include "figure/text_plot.hpp"
#include "report/text_sections.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace inlier::report {
namespace {

constexpr std::size_t shown_of_folded_vector = 4;
// Beyond this ratio of the two errors, both are shown.
constexpr double max_symmetric_ratio = 1.5;

std::string format_limit(double value) { return fmt::format("{:.3g}", value); }

// The median and the reach of the central 68%, which a heavy tail does not inflate; or a limit.
Cells format_leading_cells(const Estimate& estimate, double error) {
  const Constraint constraint = estimate.constraint.value_or(Constraint::two_sided);
  if (constraint == Constraint::lower_limit) return {"> " + format_limit(estimate.q10), "", ""};
  if (constraint == Constraint::upper_limit) return {"< " + format_limit(estimate.q90), "", ""};
  if (constraint == Constraint::none) return {"undetermined", "", ""};
  const double below = estimate.median - estimate.q16;
  const double above = estimate.q84 - estimate.median;
  const std::string median = resolved(estimate.median, error);
  if (!(std::max(below, above) > max_symmetric_ratio * std::min(below, above))) {
    return {median, "±", resolved_error(estimate.median, (below + above) / 2)};
  }
  return {median, "",
          fmt::format("+{} -{}", resolved_beside(estimate.median, above, error),
                      resolved_beside(estimate.median, below, error))};
}

Cells estimate_cells(const Estimate& estimate, const SummaryStyle& style, bool nested) {
  const double error = std::min(estimate.median - estimate.q16, estimate.q84 - estimate.median);
  const auto show = [&](double value) { return resolved(value, error); };
  Cells cells = format_leading_cells(estimate, error);
  cells.insert(cells.begin(), estimate.name);
  std::array points = {estimate.low, estimate.high};
  if (nested) points = {estimate.q10, estimate.q90};
  if (style.quantiles) points = {estimate.q16, estimate.q84};
  std::ranges::transform(points, std::back_inserter(cells), show);
  cells.push_back(nested ? show(estimate.map)
                         : plain(std::min(estimate.ess_bulk, estimate.ess_tail), 0));
  cells.push_back(nested ? show(estimate.max_likelihood) : plain(estimate.r_hat, 3));
  return cells;
}

Cells estimate_header(double interval, const SummaryStyle& style, bool nested) {
  Cells cells = {fmt::format("{:.6g}% from", 100 * interval), "to"};
  if (nested) cells = {"10%", "90%"};
  if (style.quantiles) cells = {"16%", "84%"};
  cells.insert(cells.begin(), {"", "median", "", "error"});
  cells.insert(cells.end(), {nested ? "MAP" : "ESS", nested ? "max. likelihood" : "R-hat"});
  return cells;
}

std::string folded_line(std::span<const Estimate> hidden) {
  const auto [least, most] = std::ranges::minmax_element(hidden, {}, &Estimate::mean);
  double ess = std::numeric_limits<double>::infinity();
  double r_hat = 0;
  for (const Estimate& estimate : hidden) {
    ess = std::min({ess, estimate.ess_bulk, estimate.ess_tail});
    r_hat = std::max(r_hat, estimate.r_hat);
  }
  return fmt::format("… {} more of {}: means {} to {}{}", hidden.size(), hidden.front().vector,
                     resolved(least->mean, least->sd), resolved(most->mean, most->sd),
                     r_hat > 0 ? fmt::format(", ESS ≥ {:.0f}, R-hat ≤ {:.3f}", ess, r_hat) : "");
}

std::string cell_text(const Column& column, std::size_t row) {
  const bool is_number = !column.missing(row) && column.word_id(row) == Column::no_word;
  return is_number ? fmt::format("{:.12g}", column.numbers[row]) : column.label(row);
}

}  // namespace

Section parameter_section(const Fit::Contents& fit, const SummaryStyle& style,
                          const Folding& folding) {
  const bool nested = fit.sampler.name == "nested";
  std::vector<Cells> rows = {estimate_header(fit.interval, style, nested)};
  std::vector<Estimate> estimates =
      analysis::within_best_mode(fit.parameters, fit.draws, fit.modes, fit.interval);
  // Unless the curve runs into a prior's bound, a prior that the user chose is part of the answer.
  const bool has_limits = std::ranges::any_of(fit.verdict.diagnostics, [](const Diagnostic& one) {
    return one.code == "one_sided_parameter" || one.code == "unconstrained_parameter";
  });
  for (Estimate& estimate : estimates) {
    if (!has_limits || estimate.name.starts_with("noise")) estimate.constraint.reset();
  }
  for (std::span<const Estimate> left = estimates; !left.empty();) {
    std::size_t length = 1;
    while (length < left.size() && !left.front().vector.empty() &&
           left[length].vector == left.front().vector) {
      ++length;
    }
    const bool folds = length > folding.elements;
    for (const Estimate& estimate : left.first(folds ? shown_of_folded_vector : length)) {
      rows.push_back(estimate_cells(estimate, style, nested));
      if (!style.plots) continue;
      rows.back().push_back(
          figure::sparkline(fit.draws[static_cast<std::size_t>(&estimate - estimates.data())]));
    }
    if (folds) rows.push_back({folded_line(left.first(length).subspan(shown_of_folded_vector))});
    left = left.subspan(length);
  }
  return {fit.modes.size() > 1 ? "Parameters of the likeliest solution" : "Parameters", rows};
}

std::string format_goodness_of_fit(const Fit::Contents& fit) {
  std::string text;
  for (const RowEstimates& rows : fit.observations) {
    const GoodnessOfFit& goodness = rows.goodness_of_fit;
    std::vector<std::string> parts;
    const auto add = [&](std::string_view pattern, double value) {
      if (std::isfinite(value)) parts.push_back(fmt::format(fmt::runtime(pattern), value));
    };
    add("chi-square {:.1f}", goodness.chi_square);
    add("deviance {:.1f}", goodness.deviance);
    add("{:.0f} degrees of freedom", goodness.degrees_of_freedom);
    add("p = {:.2g}", goodness.p_value);
    add("R² {:.4f}", goodness.r_squared);
    add("RMSE {:.3g}", goodness.rmse);
    if (parts.empty()) continue;
    text += fmt::format("Goodness of fit{}: {}\n",
                        fit.observations.size() > 1 ? " of " + printable(rows.observation) : "",
                        fmt::join(parts, "; "));
  }
  return text;
}

Section mode_section(const Fit::Contents& fit, const SummaryStyle& style, const Folding& folding) {
  if (fit.modes.size() < 2) return {};
  const std::span modes = std::span(fit.modes).first(std::min(fit.modes.size(), folding.modes));
  std::vector<Cells> rows = {{"probability"}};
  for (const Mode& mode : modes) rows.front().push_back(plain(mode.weight, 2));
  for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
    const bool differs = std::abs(modes[0].means[i] - modes[1].means[i]) > 2 * modes[0].sds[i];
    if (!fit.parameters[i].vector.empty() && !differs && !style.unfolded) continue;
    Cells& cells = rows.emplace_back(Cells{fit.parameters[i].name});
    for (const Mode& mode : modes) {
      cells.push_back(with_error(mode.means[i], mode.sds[i]));
    }
  }
  return {fmt::format("Separate solutions: {}", fit.modes.size()), rows};
}

Section outlier_section(const Fit::Contents& fit, const Folding& folding) {
  if (!fit.looks_for_outliers) return {};
  if (fit.outliers.empty()) return {"Outliers: no row is more likely bad than good"};
  const bool several = fit.observations.size() > 1;
  // The tables of a stack have no column in common.
  const bool stacked = !fit.table.origin().members.empty() && several;
  std::vector<std::size_t> columns(fit.columns.begin(), fit.columns.end());
  std::erase_if(columns, [&](std::size_t i) {
    return fit.table.member_of(fit.table.column(i).name).first !=
           fit.observations.front().first_row;
  });
  columns.resize(stacked ? 0 : std::min(columns.size(), folding.columns));
  std::map<std::string_view, const Estimate*> by_name;
  for (const Estimate& estimate : fit.parameters) by_name[estimate.name] = &estimate;

  Cells header = {"row", "probability"};
  if (several) header.emplace_back("in");
  for (const std::size_t column : columns) header.push_back(fit.table.column(column).name);
  header.insert(header.end(), {"curve", "residual"});
  for (const std::string& name : fit.row_parameters) {
    header.push_back(fmt::format("mean {}[row]", name));
  }
  std::vector<Cells> rows = {header};
  const std::size_t shown = std::min(fit.outliers.size(), folding.outliers);
  for (const Outlier& outlier : std::span(fit.outliers).first(shown)) {
    const RowEstimates& of = fit.observations[outlier.observation];
    const std::size_t row = of.first_row + outlier.row - 1;
    Cells& cells =
        rows.emplace_back(Cells{std::to_string(outlier.row), plain(outlier.probability, 3)});
    if (several) cells.push_back(of.observation);
    for (const std::size_t column : columns) {
      cells.push_back(cell_text(fit.table.column(column), row));
    }
    cells.insert(cells.end(), {resolved(of.curve[row], of.curve_sd[row]),
                               resolved(of.residual[row], of.curve_sd[row])});
    for (const std::string& name : fit.row_parameters) {
      const auto found = by_name.find(fmt::format("{}[{}]", name, outlier.row));
      cells.push_back(found == by_name.end() ? "-"
                                             : resolved(found->second->mean, found->second->sd));
    }
  }
  if (shown < fit.outliers.size()) {
    rows.push_back(
        {fmt::format("… {} more; {} lists them", fit.outliers.size() - shown, folding.rest)});
  }
  return {fmt::format("Outliers: {} more likely bad than good",
                      counted(fit.outliers.size(), several ? "value" : "row")),
          rows};
}

std::string evidence_section(const std::optional<Evidence>& found) {
  if (!found) return "";
  const Evidence& evidence = *found;
  if (evidence.samples == 0 && evidence.sharpened) {
    return fmt::format(
        "Evidence: log Z = {}; ESS {:.0f}\n  annealed importance sampling: {} passes, Pareto k = "
        "{}\n",
        with_error(evidence.log_z, evidence.error), evidence.ess, evidence.importance_calls,
        plain(evidence.pareto_k, 2));
  }
  if (evidence.samples == 0) return fmt::format("Evidence: log Z = {}\n", evidence.log_z);
  const std::map<std::string_view, std::string_view> reasons = {
      {"converged", "little evidence was left among the live points"},
      {"plateau", "all the live points had one likelihood"},
      {"budget", "the budget ran out"}};
  const auto reason = reasons.find(evidence.stopped);
  std::string text = fmt::format(
      "Evidence: log Z = {}; information H = {:.1f}; ESS {:.0f}\n"
      "  Nested sampling, {} live points: {}; insertion-order p = {:.2g}\n"
      "    {} likelihood calls for {} samples ({:.1f} each) and {} phantom samples\n"
      "    It stopped because {}.\n",
      with_error(evidence.log_z, evidence.error), evidence.information, evidence.ess,
      evidence.live_points, with_error(evidence.nested_log_z, evidence.nested_error),
      evidence.insertion_p, evidence.nested_calls, evidence.samples,
      static_cast<double>(evidence.nested_calls) / static_cast<double>(evidence.samples),
      evidence.phantom_samples, reason == reasons.end() ? evidence.stopped : reason->second);
  if (evidence.importance_calls == 0) return text;
  return text + fmt::format("  Importance sampling{}: {} likelihood calls; Pareto k = {}\n",
                            evidence.sharpened ? "" : ", not used", evidence.importance_calls,
                            plain(evidence.pareto_k, 2));
}

std::string sampler_line(const Fit::Contents& fit) {
  const SamplerSummary& sampler = fit.sampler;
  if (sampler.draws == 0) return "";
  const std::string work =
      fmt::format("{} {} ({}) in {}", sampler.evaluations,
                  fit.evidence || sampler.name == "nested" ? "calls in all" : "gradients",
                  sampler.instruction_set, duration(sampler.seconds));
  if (sampler.name == "nested") {
    return fmt::format("{} equally weighted draws; {}\n", sampler.draws, work);
  }
  return fmt::format("NUTS: {} of {} draws after {} of warm-up; {}; {}\n",
                     counted(sampler.chains, "chain"), sampler.draws, sampler.warmup,
                     counted(sampler.divergences, "divergence"), work);
}

std::string_view verdict_line(const Fit::Contents& fit) {
  if (!fit.verdict.ok) return "do not trust this fit.";
  if (fit.sampler.name == "none") return "sound. There is nothing to sample.";
  return fit.sampler.name == "nested" ? "sound. The run passed its checks and has drawn enough."
                                      : "sound. The chains agree and have drawn enough.";
}

}  // namespace inlier::report
