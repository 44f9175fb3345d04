#include "fit/contents.hpp"

#include <algorithm>

#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "support/text.hpp"

namespace inlier {
namespace {

std::size_t index_of(const std::vector<Estimate>& estimates, std::string_view name) {
  const auto found = std::ranges::find(estimates, name, &Estimate::name);
  if (found != estimates.end()) return static_cast<std::size_t>(found - estimates.begin());
  std::vector<std::string> names;
  std::ranges::transform(estimates, std::back_inserter(names), &Estimate::name);
  throw Error("the fit has no parameter " + in_quotes(name).append(".") + suggestion(name, names));
}

}  // namespace

void Fit::Contents::add(RowEstimates rows) {
  for (std::size_t row = 0; row < rows.outlier_probability.size(); ++row) {
    if (rows.outlier_probability[row] > Outlier::threshold) {
      outliers.push_back(
          {row + 1 - rows.first_row, observations.size(), rows.outlier_probability[row]});
    }
  }
  observations.push_back(std::move(rows));
}

void Fit::Contents::describe(const model::Problem& problem) {
  const model::Definition& definition = problem.definition;
  looks_for_outliers =
      definition.known_outlier || std::ranges::any_of(definition.observations, [](const auto& one) {
        return static_cast<bool>(one.outlier_probability);
      });
  for (const model::Unknown& unknown : definition.unknowns) {
    if (unknown.grouping == model::Grouping{model::row_number}) {
      row_parameters.push_back(unknown.name);
    }
  }
}

model::Problem Fit::Contents::problem() const {
  if (table.columns() == 0) return model::Problem(model.syntax());
  return {model.syntax(), table, model::Contents::baseline};
}

std::vector<std::span<const double>> Fit::Contents::draws_for(const model::Problem& problem) const {
  std::vector<std::span<const double>> found(draws.size());
  const std::vector<std::size_t> order = fitting::written_order(problem);
  for (std::size_t i = 0; i < draws.size(); ++i) found.at(order.at(i)) = draws[i];
  found.resize(problem.dimension());
  return found;
}

const std::vector<Estimate>& Fit::parameters() const { return contents_->parameters; }
const Estimate& Fit::parameter(std::string_view name) const {
  return parameters()[index_of(parameters(), name)];
}
std::span<const double> Fit::draws(std::string_view name) const {
  return contents_->draws[index_of(parameters(), name)];
}
std::span<const DrawStatistics> Fit::draw_statistics() const { return contents_->statistics; }
const std::vector<RowEstimates>& Fit::observations() const { return contents_->observations; }
std::span<const double> Fit::outlier_probability() const {
  if (observations().empty()) return {};
  return observations().front().outlier_probability;
}
const std::vector<Outlier>& Fit::outliers() const { return contents_->outliers; }
const std::vector<bool>& Fit::used() const { return contents_->used; }
Table Fit::data() const {
  const Table& all = contents_->table;
  Table read(all.source(), {}, {}, {.members = all.origin().members});
  for (const std::size_t index : contents_->columns) read.add(all.column(index));
  if (all.selection() != nullptr && read.columns() > 0) read.select(*all.selection());
  return read;
}
const std::vector<Mode>& Fit::modes() const { return contents_->modes; }
const std::optional<Evidence>& Fit::evidence() const { return contents_->evidence; }
const DeadPoints& Fit::dead_points() const { return contents_->dead_points; }
const SamplerSummary& Fit::sampler() const { return contents_->sampler; }
const Verdict& Fit::verdict() const { return contents_->verdict; }
const FigureOptions& Fit::figure_options() const { return contents_->figures; }
const Model& Fit::model() const { return contents_->model; }

}  // namespace inlier
