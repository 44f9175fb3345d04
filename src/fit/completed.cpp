#include "fit/completed.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "defaults/error_columns.hpp"
#include "defaults/line.hpp"
#include "fit/evidence_run.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace {

void refuse_idle_covariance(const model::Problem& problem) {
  for (std::size_t i = 0; i < problem.table.columns(); ++i) {
    const auto takes_it = [&](const model::Input& input) {
      return input.kind == model::Input::Kind::correlations && input.source == i;
    };
    const Column& column = problem.table.column(i);
    if (!column.correlations || std::ranges::any_of(problem.definition.inputs, takes_it)) continue;
    throw Error(
        fmt::format("this model has its noise written out, and does not use the covariance. Write "
                    "correlated({}) in place of normal(0, …), or leave the noise out.",
                    printable(column.name)));
  }
}

void report_unused_tables(const model::Problem& problem, Verdict& verdict) {
  const std::vector<std::string> read = table::members_of(problem.table, problem.binding.columns);
  for (const Table::Member& member : problem.table.origin().members) {
    if (std::ranges::contains(read, member.name)) continue;
    add_diagnostic(verdict, "unused_table", {{"source", printable(member.source)}});
  }
}

}  // namespace

fitting::Completed::Completed(const Table& table, const Model& written, const Options& options,
                              model::Contents contents, const defaults::FarRows* far_rows)
    : completion(defaults::complete(written.syntax(), table, contents, options, far_rows)),
      model(completion.text ? Model(*completion.text, written.syntax().source.name) : written),
      problem(model.syntax(), table, contents) {
  refuse_idle_covariance(problem);
  report_unused_tables(problem, completion.verdict);
  const Defaults& choices = options.defaults;
  if (lower_case(choices.yerr) == "none" || lower_case(choices.xerr) == "none") return;
  defaults::report_unused_columns(table, problem.binding.columns, completion.verdict);
}

std::optional<std::string> fitting::Completed::obstacle_to_evidence() const {
  return completion.obstacle_to_evidence ? completion.obstacle_to_evidence
                                         : fitting::obstacle_to_evidence(problem);
}

Model Model::line(const Table& table, const Defaults& choices) {
  if (table.origin().members.size() > 1) {
    throw Error("several tables need a model, which names their columns as in rv.time");
  }
  return Model(defaults::line_for(table, choices));
}

}  // namespace inlier
