#include "defaults/line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "defaults/error_columns.hpp"
#include "inlier/error.hpp"
#include "language/parser.hpp"
#include "language/printer.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/error_names.hpp"

namespace inlier::defaults {
namespace {

std::string column_called(const Table& table, const std::string& name) {
  for (std::size_t i = 0; i < table.columns(); ++i) {
    if (table::plain_name(table.column(i).name) == name || table.column(i).alias == name) {
      return language::print_name(table.column(i).name);
    }
  }
  return "";
}

// Those of numbers or dates that are no errors, and that no option mentions.
std::vector<std::string> free_columns(const Table& table, std::span<const std::string> chosen) {
  std::set<std::string> mentioned;
  for (const std::string& text : chosen) {
    if (text.empty()) continue;
    for (const std::string& name : language::names_in(language::parse_condition({text}))) {
      mentioned.insert(table::plain_name(name));
    }
  }
  std::vector<std::string> found;
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& column = table.column(i);
    const bool numeric =
        column.type != Column::Type::text && column.type != Column::Type::boolean &&
        (table.rows() == 0 ||
         !std::ranges::all_of(column.numbers, [](double number) { return std::isnan(number); }) ||
         column.obstacle);
    if (numeric && !is_error_column(table, i) &&
        !mentioned.contains(table::plain_name(column.name))) {
      found.push_back(language::print_name(column.name));
    }
  }
  return found;
}

// A column of the same name would be taken for it.
std::string parameter(const Table& table, const std::string& name) {
  return column_called(table, name).empty() ? name : "line." + name;
}

}  // namespace

std::string line_for(const Table& table, const Defaults& choices) {
  const auto choose = [&](const std::string& given, const std::string& axis) {
    return given.empty() ? column_called(table, axis)
                         : checked_expression(table, given, "--" + axis);
  };
  std::string x = choose(choices.x, "x");
  std::string y = choose(choices.y, "y");
  if (x == y) (choices.x.empty() ? x : y).clear();
  std::vector<std::string> chosen = {x, y};
  for (const auto& [text, option] :
       {std::pair(choices.yerr, "--yerr"), std::pair(choices.xerr, "--xerr")}) {
    if (const std::optional<ErrorBar> bar =
            text.empty() ? std::nullopt : error_given(table, text, option)) {
      chosen.insert(chosen.end(), {bar->below, bar->above});
    }
  }
  const std::vector<std::string> free = free_columns(table, chosen);
  if (x.empty() && y.empty() && free.size() == 2) {
    x = free[0];
    y = free[1];
  } else if (free.size() == 1 && (x.empty() || y.empty())) {
    (y.empty() ? y : x) = free[0];
  } else if (y.empty() && free.empty() && choices.x.empty()) {
    std::swap(x, y);
  }
  if (y.empty() || (x.empty() && free.size() > 1)) {
    std::vector<std::string> names;
    std::ranges::transform(table::names_of(table), std::back_inserter(names), language::print_name);
    throw Error(
        fmt::format("with no model, it is not plain which columns of {} to fit. They are {}. "
                    "Choose with --x and --y, "
                    "or write a model such as 'y ~ a*x + b'.",
                    table.source(), listed(names)));
  }
  if (x.empty()) return fmt::format("{} ~ {}", y, parameter(table, "mean"));
  return language::print(language::parse({fmt::format(
      "{} ~ {}*({}) + {}", y, parameter(table, "slope"), x, parameter(table, "intercept"))}));
}

}  // namespace inlier::defaults
