// Reads the folder that a fit is saved in.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/summariser.hpp"
#include "fit/contents.hpp"
#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "model/row_results.hpp"
#include "store/csv_reader.hpp"
#include "store/destination.hpp"
#include "store/json_fields.hpp"
#include "store/saved_columns.hpp"
#include "store/saved_correlations.hpp"
#include "store/saved_format.hpp"
#include "store/saved_options.hpp"
#include "store/saved_problem.hpp"
#include "store/verdict_json.hpp"
#include "support/files.hpp"

namespace inlier {
namespace {

namespace fs = std::filesystem;
using store::CsvReader;
using store::fail_as_damaged;
using store::key_of;
using store::number_of;
// Its objects are trees, where the ordered kind would search a list for each of 100,000 keys.
using Json = nlohmann::json;

constexpr std::size_t statistics_per_draw = 7;
constexpr std::size_t results_per_row = 4;

Json read_summary(const fs::path& folder) {
  const fs::path file = folder / store::summary_file;
  if (store::holds_a_catalogue(folder)) {
    throw Error(fmt::format(
        "'{}' holds a catalogue, which keeps no draws. Add --group LABEL to the command that made "
        "it, and that group's whole fit is saved under groups/.",
        folder.string()));
  }
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw Error(
        fmt::format("'{}' holds no saved fit. inlier fit … --out DIR makes one.", folder.string()));
  }
  Json summary = Json::parse(open_to_read(file));
  store::refuse_later_format(folder, summary.at("format"));
  return summary;
}

struct SavedPoints {
  std::vector<Column> columns;
  std::optional<Table::Selection> selection;
  std::vector<RowEstimates> observations;
};

SavedPoints read_points(const fs::path& file, const Json& summary, Fit::Contents& fit) {
  SavedPoints points;
  if (summary.at("data").contains("where")) {
    points.selection.emplace().condition = summary["data"]["where"];
  }
  const std::size_t columns = fit.names.columns.size();
  CsvReader csv(file);
  const std::size_t size =
      csv.size() - (points.selection ? 1 : 0) - (summary["data"].contains("tables") ? 1 : 0);
  const std::size_t plain = 2 + columns + results_per_row;
  if (size < plain || (size - plain) % results_per_row != 0) {
    csv.fail("these are not the columns that summary.json lists");
  }
  for (std::size_t i = 0; i < columns; ++i) {
    // The header has a name's own bytes, but may have put a prefix on it.
    std::string& name = fit.names.columns[i];
    if (key_of(csv.text(1 + i)) == name) name = csv.text(1 + i);
  }
  std::vector<table::ColumnBuilder> builders(columns);
  const std::size_t first = size == plain ? 1 + columns : plain;
  points.observations.resize((size - first) / results_per_row);
  while (csv.next()) {
    for (std::size_t i = 0; i < columns; ++i) builders[i].add(csv.text(1 + i));
    fit.used.push_back(csv.number(plain - 1) == 1);
    if (points.selection) points.selection->rows.push_back(csv.number(size) == 1);
    std::size_t cell = first;
    for (RowEstimates& rows : points.observations) {
      for (auto* list : {&rows.curve, &rows.curve_sd, &rows.residual, &rows.outlier_probability}) {
        list->push_back(csv.number(cell++));
      }
    }
  }
  for (std::size_t i = 0; i < columns; ++i) {
    points.columns.push_back(
        store::restored(std::move(builders[i]), fit.names.columns[i], summary));
  }
  return points;
}

// It has no columns yet.
Table empty_table(const fs::path& folder, const Json& summary) {
  Table::Origin origin{.is_part = true};
  std::size_t rows = 0;
  for (const Json& member : summary.at("data").value("tables", Json::array())) {
    rows +=
        origin.members.emplace_back(member.at("name"), member.at("source"), rows, member.at("rows"))
            .rows;
  }
  if (!origin.members.empty() && rows != summary["data"].at("rows")) {
    fail_as_damaged(folder / store::summary_file, "its tables do not have the rows that it counts");
  }
  return {summary["data"].at("source"), {}, {}, std::move(origin)};
}

void read_draws(const fs::path& file, Fit::Contents& fit) {
  const std::size_t numbers = fit.parameters.size();
  CsvReader csv(file);
  if (csv.size() != 2 + numbers + statistics_per_draw) {
    csv.fail("these are not the model's parameters");
  }
  for (std::size_t i = 0; i < numbers; ++i) {
    if (!csv.text(2 + i).ends_with(fit.parameters[i].name)) {
      csv.fail("its columns are out of order");
    }
  }
  fit.draws.resize(numbers);
  while (csv.next()) {
    for (std::size_t i = 0; i < numbers; ++i) {
      fit.draws[i].push_back(csv.number(2 + i));
      if (!fit.parameters[i].derived && std::isnan(fit.draws[i].back())) {
        csv.fail("a value is missing");
      }
    }
    const auto statistic = [&](std::size_t i) { return csv.number(2 + numbers + i); };
    const auto count = [&](std::size_t i) {
      return static_cast<int>(std::fmin(std::fmax(statistic(i), 0), 1e9));
    };
    fit.statistics.push_back({statistic(0), statistic(1), statistic(2), statistic(6), count(3),
                              count(4), statistic(5) == 1});
  }
  if ((numbers > 0 && fit.statistics.size() < 2) ||
      fit.statistics.size() != fit.sampler.chains * fit.sampler.draws) {
    fail_as_damaged(file, "it does not have the draws that summary.json counts");
  }
}

void read_estimates(const Json& summary, Fit::Contents& fit) {
  const Json& parameters = summary.at("parameters");
  fit.modes.resize(summary.at("modes").size());
  for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
    const std::string key = key_of(fit.parameters[i].name);
    // The first release saved no 10% and 90% points.
    if (!parameters.at(key).contains("q10")) {
      analysis::describe(fit.draws[i], fit.interval, fit.parameters[i]);
    }
    store::read_fields(parameters.at(key), fit.parameters[i]);
    using enum Constraint;
    for (const Constraint constraint : {two_sided, lower_limit, upper_limit, none}) {
      if (parameters[key].value("constraint", Json()) == to_string(constraint))
        fit.parameters[i].constraint = constraint;
    }
    for (std::size_t m = 0; m < fit.modes.size(); ++m) {
      const Json& mode = summary["modes"].at(m);
      fit.modes[m].weight = mode.at("weight");
      fit.modes[m].means.push_back(number_of(mode.at("parameters").at(key).at("mean")));
      fit.modes[m].sds.push_back(number_of(mode.at("parameters").at(key).at("sd")));
    }
  }
}

void read_dead_points(const fs::path& file, std::size_t count, Fit::Contents& fit) {
  DeadPoints& dead = fit.dead_points;
  dead.values.resize(fit.parameters.size());
  CsvReader text(file, ' ');
  if (text.size() != dead.values.size() + 2) text.fail("these are not the model's parameters");
  do {
    for (std::size_t i = 0; i < dead.values.size(); ++i) dead.values[i].push_back(text.number(i));
    dead.log_likelihood.push_back(text.number(text.size() - 2));
    dead.birth.push_back(text.number(text.size() - 1));
  } while (text.next());
  if (dead.birth.size() != count) {
    fail_as_damaged(file, "it does not have the points that summary.json counts");
  }
}

Fit::Contents read_fit(const fs::path& folder) {
  const Json summary = read_summary(folder);
  Fit::Contents fit{
      .model = Model::read(folder / store::model_file),
      .names = {summary.at("names").at("columns"), summary.at("names").at("parameters")},
      .seed = summary.at("sampler").at("seed"),
      .interval = summary.at("interval"),
      .version = summary.at("version"),
      .reopened = true};
  Options{.interval = fit.interval}.validate();
  if (key_of(fit.model.text()) != Model(summary.at("model").get<std::string>()).text()) {
    fail_as_damaged(folder / store::model_file, "it is not the model that was fitted");
  }
  store::read_fields(summary.at("sampler"), fit.sampler);
  fit.verdict = store::verdict_from_json(summary.at("verdict"));
  SavedPoints points = read_points(folder / store::points_file, summary, fit);
  if (fit.used.size() != summary.at("data").at("rows")) {
    fail_as_damaged(folder / store::points_file,
                    "it does not have the rows that summary.json counts");
  }
  const Table empty = empty_table(folder, summary);
  const std::vector<std::string> correlated =
      summary.value("correlated", std::vector<std::string>());
  for (Column& column : points.columns) {
    if (summary.contains("aliases")) {
      column.alias = summary["aliases"].value(key_of(column.name), "");
    }
    if (!std::ranges::contains(correlated, column.name)) continue;
    const bool is_whole = empty.origin().members.empty();
    store::read_correlations(folder / store::correlations_file,
                             is_whole ? fit.used.size() : empty.member_of(column.name).rows,
                             column);
  }
  const store::SavedProblem saved(fit.model, empty, std::move(points.columns), points.selection,
                                  fit.used.size());
  const model::Problem& problem = saved.any();
  fit.names = fitting::name_roles(problem);
  fit.columns = problem.binding.columns;
  fit.describe(problem);
  for (const model::Observation& observation : problem.definition.observations) {
    RowEstimates& rows = points.observations.at(fit.observations.size());
    model::name_rows(problem, observation, rows);
    if (const Json goodness = summary.value("goodness_of_fit", Json()); goodness.is_object()) {
      store::read_fields(goodness.contains("observations")
                             ? goodness["observations"].value(key_of(rows.observation), Json())
                             : goodness,
                         rows.goodness_of_fit);
    }
    fit.add(std::move(rows));
  }
  const std::vector<Estimate> named = fitting::named_estimates(problem);
  for (const std::size_t i : fitting::written_order(problem)) fit.parameters.push_back(named[i]);
  read_draws(folder / store::draws_file, fit);
  read_estimates(summary, fit);
  fit.table = saved.table_for(fit);
  store::read_options(folder, fit);
  if (summary.at("evidence").is_object()) {
    Evidence& evidence = fit.evidence.emplace();
    store::read_fields(summary["evidence"], evidence);
    if (evidence.samples > 0) {
      read_dead_points(folder / store::dead_points_file, evidence.samples, fit);
    }
  }
  return fit;
}

}  // namespace

Fit Fit::load(const fs::path& folder) {
  try {
    return Fit(std::make_shared<const Contents>(read_fit(folder)));
  } catch (const Json::exception& error) {
    fail_as_damaged(folder / store::summary_file, error.what());
  }
}

}  // namespace inlier
