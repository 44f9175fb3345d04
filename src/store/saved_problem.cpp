#include "store/saved_problem.hpp"

#include <algorithm>
#include <cmath>

#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "sample/probe.hpp"

namespace inlier::store {
namespace {

// How far the problem's log density at the first draw is from the saved one.
double mismatch(const model::Problem& problem, const Fit::Contents& fit) {
  const Workers workers;
  std::vector<double> parameters;
  for (const std::span<const double> draws : fit.draws_for(problem)) parameters.push_back(draws[0]);
  double least = HUGE_VAL;
  for (const model::Space space : {model::Space::unconstrained, model::Space::non_centred}) {
    model::Coordinates coordinates(problem.definition, space);
    model::VectorFunction inverse =
        fitting::coordinates_of_parameters(problem, coordinates, workers);
    const fitting::Posterior posterior(problem, coordinates, model::Measure::coordinates, workers);
    const double value = sampling::Probe(posterior).at(
        sampling::Vector::Map(inverse(parameters).data(), std::ssize(parameters)));
    least = std::min(least, std::abs(value - fit.statistics.front().log_density));
  }
  return least;
}

}  // namespace

SavedProblem::SavedProblem(const Model& model, const Table& empty, std::vector<Column> columns,
                           const std::optional<Table::Selection>& selection, std::size_t rows) {
  std::string complaint;
  const auto try_columns = [&] {
    Table table = empty;
    for (const Column& column : columns) table.add(column);
    if (columns.empty()) table.add("", std::vector<double>(rows));  // The model reads only `row`.
    if (selection) table.select(*selection);
    try {
      choices_.emplace_back(model.syntax(), std::move(table), model::Contents::baseline);
      if (choices_.back().binding.columns.size() < columns.size()) choices_.pop_back();
    } catch (const Error& error) {
      if (complaint.empty()) complaint = error.what();
    }
  };
  if (rows == 0) {
    choices_.emplace_back(model.syntax());
  } else {
    try_columns();
  }
  if (!choices_.empty()) return;
  const std::vector<std::vector<std::string>> usual = {
      {"x"}, {"y"}, {"yerr"}, {"x", "y"}, {"x", "yerr"}, {"y", "yerr"}, {"x", "y", "yerr"}};
  for (const std::vector<std::string>& aliases : usual) {
    if (aliases.size() != columns.size()) continue;
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].alias = aliases[i];
    try_columns();
  }
  if (choices_.empty()) throw Error("the saved model does not match the saved rows. " + complaint);
}

const Table& SavedProblem::table_for(const Fit::Contents& fit) const {
  return std::ranges::min_element(
             choices_, {}, [&](const model::Problem& choice) { return mismatch(choice, fit); })
      ->table;
}

}  // namespace inlier::store
