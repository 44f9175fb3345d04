// Fits several models to one table and ranks them.
#include "inlier/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "analysis/leave_one_out.hpp"
#include "analysis/ranking.hpp"
#include "fit/contents.hpp"
#include "fit/evidence_run.hpp"
#include "fit/figure_options.hpp"
#include "fit/prepared.hpp"
#include "model/row_results.hpp"
#include "model/row_states.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier {
namespace {

/// What one observation's likelihood is a density of.
struct LeftSide {
  std::string name;
  std::vector<double> values;  ///< By table row; NaN where the row is not fitted.

  [[nodiscard]] bool fits(std::size_t row) const { return !std::isnan(values[row]); }
  [[nodiscard]] bool agrees_with(const LeftSide& other) const {
    bool shares_a_row = false;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!fits(row) || !other.fits(row)) continue;
      if (std::abs(values[row] - other.values[row]) > 1e-12 * std::abs(values[row])) return false;
      shares_a_row = true;
    }
    return shares_a_row || name == other.name;
  }
};

std::vector<LeftSide> left_sides(const model::Problem& problem, const Workers& workers) {
  std::vector<LeftSide> sides;
  for (const model::Observation& observation : problem.definition.observations) {
    const std::vector<double> values = observed_values(problem, observation, workers);
    LeftSide& side = sides.emplace_back(
        LeftSide{observation.name, std::vector<double>(values.size(), Estimate::unknown)});
    const simd::Rows rows = problem.rows_of(observation.plate);
    for (std::size_t i = 0; i < rows.count; ++i) side.values[rows[i]] = values[rows[i]];
  }
  return sides;
}

void refuse_other_data(const model::Problem& first, const model::Problem& second,
                       const Workers& workers) {
  const std::array names = {first.definition.source.name, second.definition.source.name};
  const std::array sides = {left_sides(first, workers), left_sides(second, workers)};
  for (std::size_t own = 0; own < 2; ++own) {
    for (const LeftSide& side : sides.at(own)) {
      const std::vector<LeftSide>& others = sides.at(1 - own);
      const auto twin = std::ranges::find_if(
          others, [&](const LeftSide& other) { return side.agrees_with(other); });
      if (twin == others.end()) {
        throw Error(fmt::format(
            "{} describes {} and {} does not, so they cannot be compared. Give both the same left "
            "sides: for log(y) ~ normal(m, s), write y ~ log_normal(m, s).",
            names.at(own), in_quotes(side.name), names.at(1 - own)));
      }
      for (std::size_t row = 0; row < side.values.size(); ++row) {
        if (!side.fits(row) || twin->fits(row)) continue;
        throw Error(
            fmt::format("{}: {} fits this row and {} does not, so they cannot be compared. Leave "
                        "the row out of both, in the table or with known_outliers(…).",
                        first.table.place(row), names.at(own), names.at(1 - own)));
      }
    }
  }
}

std::vector<std::vector<double>> measured_values(const model::Problem& problem) {
  std::vector<std::vector<double>> all;
  for (const model::Observation& observation : problem.definition.observations) {
    for (const model::Measurement& input : observation.measured) {
      const rough::Array values =
          rough::values_at(problem, input.marker, problem.rows_of(observation.plate));
      all.emplace_back(values.begin(), values.end());
    }
  }
  std::ranges::sort(all);
  return all;
}

// All must fit the same rows, so far rows are set aside only if every model that can tell rejects
// them.
std::deque<fitting::Completed> completed(const Table& table, std::span<const Model> models,
                                         const Options& options, Verdict& verdict) {
  std::deque<fitting::Completed> wholes;
  std::vector<defaults::FarRows> judged;
  for (const Model& model : models) {
    const auto& far =
        wholes.emplace_back(table, model, options, model::Contents::baseline).completion.far_rows;
    if (far) judged.push_back(*far);
  }
  if (std::ranges::all_of(judged, [](const auto& far) { return far.rows.empty(); })) return wholes;
  const defaults::FarRows shared = shared_by(judged, table);
  wholes.clear();
  for (const Model& model : models) {
    wholes.emplace_back(table, model, options, model::Contents::baseline, &shared);
  }
  if (!shared.rows.empty()) {
    add_diagnostic(verdict, "shared_far_rows",
                   {{"row_count", counted(shared.rows.size(), "row")},
                    {"verb", shared.rows.size() == 1 ? "is" : "are"}});
  }
  return wholes;
}

void judge(Comparison& comparison) {
  Verdict& verdict = comparison.verdict;
  for (const Comparison::Entry& entry : comparison.models) {
    for (Diagnostic diagnostic : entry.fit.verdict().diagnostics) {
      diagnostic.message.insert(0, entry.name + ": ");
      diagnostic.values["model"] = entry.name;
      // That one model fits poorly is what a comparison is there to find.
      if (diagnostic.code == "poor_fit") diagnostic.severity = Diagnostic::Severity::note;
      verdict.add(std::move(diagnostic));
    }
    if (entry.loo.unreliable_rows == 0 || comparison.by_evidence) continue;
    add_diagnostic(
        verdict, "unreliable_loo",
        {{"model", entry.name}, {"row_count", counted(entry.loo.unreliable_rows, "row")}});
  }
}

}  // namespace

fitting::PreparedComparison::PreparedComparison(const Table& table, std::span<const Model> models,
                                                const Options& options,
                                                graph::ProgramCache* programs) {
  if (models.size() < 2) throw Error("a comparison needs at least two models");
  const Workers workers(options.threads, options.interrupt);
  wholes_ = completed(table, models, options, verdict_);
  std::vector<const model::Problem*> all;
  for (Completed& whole : wholes_) {
    whole.problem.programs = programs;
    all.push_back(&whole.problem);
    refuse_other_data(wholes_.front().problem, whole.problem, workers);
    std::optional<std::string> obstacle = whole.obstacle_to_evidence();
    if (!obstacle && measured_values(whole.problem) != measured_values(wholes_.front().problem)) {
      obstacle =
          "the evidence of a model with measured(…) covers its inputs too, and these models do not "
          "measure the same ones.";
    }
    if (!obstacle) continue;
    if (options.wants_evidence()) throw Error(*obstacle);
    if (std::exchange(by_evidence_, false)) {
      add_diagnostic(verdict_, "ranked_by_loo", {{"reason", *obstacle}});
    }
  }
  check_figure_options(all, options.figures);
}

Comparison fitting::PreparedComparison::run(const Options& options, gpu::Queue* gpu) const {
  const Workers workers(options.threads, options.interrupt);
  Comparison comparison{.verdict = verdict_};
  Options own = options;
  own.evidence = by_evidence_;
  std::vector<Evidence> evidences;
  for (const Completed& whole : wholes_) {
    // Their errors add in quadrature only if no two runs share their random numbers.
    own.seed = options.seed + (std::uint64_t{comparison.models.size()} << 32U);
    const model::Problem& problem = whole.problem;
    own.sampler = options.sampler;
    if (!own.sampler && by_evidence_ && !is_swept(problem.definition))
      own.sampler = Sampler::nested;
    Fit result = run_fit(problem, whole.model, own, Clock::now(), whole.completion, gpu);
    if (const std::optional<Evidence>& evidence = result.evidence()) evidences.push_back(*evidence);
    LeaveOneOut loo = analysis::leave_one_out(
        problem, {result.contents().draws_for(problem), result.observations()}, workers);
    comparison.models.push_back(
        {problem.definition.source.name, std::move(result), std::move(loo)});
  }
  analysis::rank(comparison, evidences, analysis::fitted_rows(wholes_.front().problem),
                 options.seed);
  judge(comparison);
  return comparison;
}

Comparison compare(const Table& table, std::span<const Model> models, const Options& options) {
  options.validate();
  return fitting::PreparedComparison(table, models, options).run(options);
}

}  // namespace inlier
