#include "fit/figure_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "figure/labels.hpp"
#include "fit/new_rows.hpp"
#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/units.hpp"

namespace inlier::fitting {
namespace {

constexpr std::size_t longest_label = 500;

using Names = std::set<std::string>;

bool is_row_number(const std::string& name, const FigureOptions& options) {
  return name == "row" && name != options.truth && name != options.mark;
}

// Of both tables, each once.
std::vector<std::string> column_names(const Table& fitted, const FigureOptions& options) {
  std::vector<std::string> names = table::names_in_file(fitted);
  std::ranges::move(table::names_of(options.table), std::back_inserter(names));
  Names seen;
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

void add_parameters(const model::Problem& problem, Names& names) {
  for (const Estimate& estimate : named_estimates(problem)) {
    names.insert(estimate.name);
    if (!estimate.vector.empty()) names.insert(estimate.vector);
  }
}

// With its unit and without.
void add_column(const std::string& name, Names& names) {
  names.insert(name);
  names.emplace(table::split_unit(name).name);
}

void add_data_names(const model::Problem& problem, const FigureOptions& options, Names& names) {
  for (const std::size_t column : problem.binding.columns) {
    add_column(problem.table.column(column).name, names);
  }
  names.insert("row");
  for (const model::Term& term : problem.definition.terms) names.insert(term.name);
  for (const model::Observation& observation : problem.definition.observations) {
    names.insert(observation.name);
  }
  for (const std::string& name : {options.against, options.truth, options.mark}) {
    if (const Column* column = named_column(name, problem.table, options)) {
      add_column(column->name, names);
    }
  }
}

void require_among(const std::string& name, const Names& names, std::string_view complaint) {
  if (names.contains(name)) return;
  const std::vector<std::string> all(names.begin(), names.end());
  throw Error(fmt::format("{} {}.{} The names are {}.", complaint, in_quotes(name),
                          suggestion(name, all), listed(all)));
}

void check_names(std::span<const model::Problem* const> problems, const FigureOptions& options) {
  Names names;
  for (const model::Problem* problem : problems) add_parameters(*problem, names);
  for (const std::string& name : options.parameters) {
    require_among(name, names, "there is no parameter to show called");
  }
  for (const model::Problem* problem : problems) add_data_names(*problem, options, names);
  for (const std::string& name : column_names(problems.front()->table, options)) {
    add_column(name, names);
  }
  for (const auto& [name, label] : options.labels) {
    require_among(name, names, "there is no parameter or column to label called");
  }
}

void check_label(const std::string& label) {
  if (label.size() > longest_label) {
    throw Error(fmt::format("a label has {} bytes; the limit is {}", label.size(), longest_label));
  }
  figure::parse_label(label);
}

void check_same_rows(const Table& fitted, const Table& given) {
  if (given.rows() != fitted.rows()) {
    throw Error(fmt::format("{} has {}, but the fit has {}. Give the table that was fitted.",
                            given.source(), counted(given.rows(), "row"), fitted.rows()));
  }
  for (std::size_t i = 0; i < fitted.columns(); ++i) {
    const Column& saved = fitted.column(i);
    const Column* other = counterpart(saved, given);
    if (other == nullptr) continue;
    const std::vector<double> values = values_of_words(saved);
    for (std::size_t row = 0; row < fitted.rows(); ++row) {
      const std::int32_t word = saved.word_id(row);
      if (saved.numbers[row] == other->numbers[row] || saved.label(row) == other->label(row) ||
          (word != Column::no_word &&
           values[static_cast<std::size_t>(word)] == other->numbers[row])) {
        continue;
      }
      throw Error(fmt::format("{}, column {}: the fit has {} here. Give the table that was fitted.",
                              given.place(row), in_quotes(other->name),
                              in_quotes(saved.label(row))));
    }
  }
}

// Unless the whole table was given again, a column that is not found may just not have been saved.
void check_saved_columns(const Table& saved, const FigureOptions& options) {
  if (saved.columns() == 0 || counterpart(saved.column(0), options.table) != nullptr) return;
  for (const std::string& name : {options.against, options.truth, options.mark}) {
    const auto has_it = [&](const Table& table) {
      return counterpart({.name = name}, table) != nullptr;
    };
    if (name.empty() || is_row_number(name, options) || has_it(saved) || has_it(options.table)) {
      continue;
    }
    throw Error(
        fmt::format("there is no column {} to draw. A saved fit keeps only the columns that it "
                    "used; for another, give the table too: inlier report DIR {} …",
                    in_quotes(name), printable(saved.source())));
  }
}

const Table& holder_of(const Column& column, const model::Problem& fitted,
                       const FigureOptions& options) {
  return counterpart(column, fitted.table) == &column ? fitted.table : options.table;
}

void check_numbers(const model::Problem& problem, const Column& column, const Table& table) {
  Table selected = table;
  if (const Table::Selection* selection = problem.table.selection()) selected.select(*selection);
  table::require_numbers(selected, column);
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    if (problem.binding.used[row] && !column.missing(row)) return;
  }
  throw Error(fmt::format("{}: column {} has no value in any fitted row", table.source(),
                          in_quotes(column.name)));
}

}  // namespace

const Column* named_column(const std::string& name, const Table& fitted,
                           const FigureOptions& options) {
  if (name.empty()) return nullptr;
  const Column* loose = nullptr;
  for (const Table* table : {&fitted, &options.table}) {
    const Column* found = counterpart({.name = name}, *table);
    if (found != nullptr && found->name == name) return found;
    if (loose == nullptr) loose = found;
  }
  if (loose != nullptr || is_row_number(name, options)) return loose;
  const std::vector<std::string> names = column_names(fitted, options);
  throw Error(fmt::format("there is no column {} to draw.{} The columns are {}.", in_quotes(name),
                          suggestion(name, names), listed(names)));
}

std::vector<bool> marked_rows(const Column& column, const Table& table) {
  const Names yes = {"true", "t", "yes", "y"};
  const Names no = {"false", "f", "no", "n"};
  std::vector<bool> marked(column.numbers.size());
  std::string other;  // One word may stand alone for yes, as "flare" does among empty cells.
  for (std::size_t row = 0; row < marked.size(); ++row) {
    if (column.missing(row) || !table.selected(row)) continue;
    if (!std::isnan(column.numbers[row])) {
      marked[row] = column.numbers[row] != 0;
      continue;
    }
    const std::string word = lower_case(column.label(row));
    marked[row] = !no.contains(word);
    if (yes.contains(word) || no.contains(word) || word == other) continue;
    if (!other.empty()) {
      throw Error(
          fmt::format("{}, column {}: it is unclear which of {} and {} marks a row. Use 1 and 0, "
                      "or true and false.",
                      table.place(row), in_quotes(column.name), in_quotes(other), in_quotes(word)));
    }
    other = word;
  }
  return marked;
}

void check_figure_options(std::span<const model::Problem* const> problems,
                          const FigureOptions& options, bool reopened) {
  Options{.threads = options.threads}.validate();
  const model::Problem& first = *problems.front();
  if (options.table.columns() > 0) check_same_rows(first.table, options.table);
  if (reopened) check_saved_columns(first.table, options);
  for (const std::string& name : {options.against, options.truth}) {
    if (const Column* column = named_column(name, first.table, options)) {
      check_numbers(first, *column, holder_of(*column, first, options));
    }
  }
  if (const Column* column = named_column(options.mark, first.table, options)) {
    marked_rows(*column, holder_of(*column, first, options));
  }
  check_label(options.x_label);
  check_label(options.y_label);
  for (const auto& [name, label] : options.labels) check_label(label);
  if (!options.labels.empty() || !options.parameters.empty()) check_names(problems, options);
}

FigureOptions figure_options_for(const model::Problem& problem, FigureOptions options) {
  if (options.labels.empty() && options.parameters.empty()) return options;
  Names names;
  add_parameters(problem, names);
  std::erase_if(options.parameters, [&](const std::string& name) { return !names.contains(name); });
  add_data_names(problem, options, names);
  std::erase_if(options.labels, [&](const auto& entry) { return !names.contains(entry.first); });
  return options;
}

FigureOptions figure_options_for(const model::Problem& problem, const Options& options) {
  FigureOptions own = figure_options_for(problem, options.figures);
  if (own.threads == 0) own.threads = options.threads;
  return own;
}

}  // namespace inlier::fitting
