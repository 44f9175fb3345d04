#include "catalogue/group_result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "analysis/best_mode.hpp"
#include "analysis/ranking.hpp"
#include "analysis/verdict.hpp"
#include "catalogue/results_table.hpp"
#include "fit/contents.hpp"
#include "inlier/error.hpp"
#include "store/json_fields.hpp"
#include "store/json_output.hpp"
#include "store/result_files.hpp"
#include "store/saved_comparison.hpp"
#include "store/saved_format.hpp"
#include "store/verdict_json.hpp"
#include "support/diagnostics.hpp"

namespace inlier::catalogue {
namespace {

constexpr std::size_t longest_vector = 64;

GroupResult::OfModel digest_of(const Fit::Contents& fit) {
  GroupResult::OfModel model;
  std::map<std::string, std::size_t> lengths;
  for (const Estimate& estimate : fit.parameters) ++lengths[estimate.vector];
  for (Estimate& one :
       analysis::within_best_mode(fit.parameters, fit.draws, fit.modes, fit.interval)) {
    const bool is_left_out =
        !one.vector.empty() && (lengths[one.vector] > longest_vector ||
                                std::ranges::contains(fit.row_parameters, one.vector));
    if (is_left_out) continue;
    model.parameters.push_back(
        {std::move(one.name), one.mean, one.sd, one.low, one.high, one.median,
         std::string(to_string(one.constraint.value_or(Constraint::two_sided)))});
  }
  if (!fit.observations.empty()) model.goodness_of_fit = fit.observations.front().goodness_of_fit;
  if (!fit.modes.empty()) {
    model.mode_weight = fit.modes.front().weight;
    model.modes = fit.modes.size();
  }
  if (fit.sampler.name == "nuts") {
    const analysis::Convergence worst = analysis::convergence(fit.parameters);
    model.ess = worst.least_ess;
    model.r_hat = worst.largest_r_hat;
  } else if (fit.sampler.name == "nested") {
    model.ess = fit.evidence ? fit.evidence->ess : fit.parameters.front().ess_bulk;
  }
  if (fit.evidence) {
    model.log_z = fit.evidence->log_z;
    model.log_z_error = fit.evidence->error;
  }
  return model;
}

void take_rows(const Fit::Contents& fit, const Members& members, GroupResult& result) {
  result.used = static_cast<std::size_t>(std::ranges::count(fit.used, true));
  result.outliers = fit.outliers.size();
  result.point_names = {"row"};
  result.point_names.append_range(store::point_names(fit));
  result.points.reserve(members.rows.size() * result.point_names.size());
  for (std::size_t row = 0; row < members.rows.size(); ++row) {
    result.points.push_back(members.rows[row] + 1);
    store::add_point(fit, row, result.points);
  }
}

void take_columns(const Fit::Contents& fit, GroupResult& result) {
  for (const std::string& name : fit.names.columns) {
    if (!std::ranges::contains(result.columns, name)) result.columns.push_back(name);
  }
}

void take_verdict(const Verdict& verdict, std::size_t attempts, GroupResult& result) {
  result.status = verdict.ok ? GroupResult::Status::sound : GroupResult::Status::untrusted;
  result.reason = fmt::format("{}", fmt::join(verdict.problems, " "));
  result.notes = verdict.notes;
  result.attempts = attempts;
}

void take(const Tried<Fit>& tried, const Members& members, GroupResult& result,
          std::ostream& json) {
  const Fit::Contents& fit = tried.result.contents();
  take_verdict(fit.verdict, tried.attempts, result);
  result.models = {digest_of(fit)};
  take_columns(fit, result);
  take_rows(fit, members, result);
  store::write_unclosed(json, fit, members.rows);
}

void take(const Tried<Comparison>& tried, const Members& members, GroupResult& result,
          std::ostream& json) {
  const Comparison& comparison = tried.result;
  take_verdict(comparison.verdict, tried.attempts, result);
  const std::vector<std::string> names = store::plain_names_of(comparison);
  for (const Comparison::Entry& entry : comparison.models) {
    GroupResult::OfModel model = digest_of(entry.fit.contents());
    model.name = names[result.models.size()];
    model.probability = entry.probability;
    model.elpd = entry.loo.elpd;
    model.elpd_error = entry.loo.error;
    result.models.push_back(std::move(model));
    take_columns(entry.fit.contents(), result);
  }
  result.best = analysis::ranked(comparison).front();
  take_rows(comparison.models[result.best].fit.contents(), members, result);
  store::write_unclosed(json, comparison, members.rows);
}

void take_failure(std::string reason, GroupResult& result, std::ostringstream& json) {
  result = {.label = result.label, .reason = std::move(reason), .attempts = 1, .rows = result.rows};
  Verdict verdict;
  add_diagnostic(verdict, "failed", {{"reason", result.reason}});
  json.str("");
  json << store::json_signature << R"(,"format":)" << store::format_version << R"(,"error":)"
       << store::text_of(result.reason) << R"(,"verdict":)"
       << store::text_of(store::verdict_to_json(verdict));
}

}  // namespace

GroupResult result_of(Fitter& fitter, const Source::Loader& load, const Label& label,
                      const Options& options) {
  GroupResult result{.label = label};
  std::ostringstream json;
  try {
    const Members members = load();
    result.rows = members.rows.size();
    if (fitter.models().size() == 1) {
      take(fitter.fit(members, label, options), members, result, json);
    } else {
      take(fitter.compare(members, label, options), members, result, json);
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const gpu::Fault&) {
    throw;
  } catch (const std::bad_alloc&) {
    take_failure("out of memory", result, json);
  } catch (const std::exception& error) {
    take_failure(error.what(), result, json);
  }
  store::Json row;
  for (const Cell& cell : cells_of(result, {})) {
    std::visit([&](const auto& value) { row[cell.name] = value; }, cell.value);
  }
  json << R"(,"group":)" << store::text_of(text_of(label)) << R"(,"results":)"
       << store::text_of(row) << "}\n";
  result.json = std::move(json).str();
  return result;
}

}  // namespace inlier::catalogue
