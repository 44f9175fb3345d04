#include "defaults/error_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include "inlier/error.hpp"
#include "language/parser.hpp"
#include "language/printer.hpp"
#include "model/selection.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/error_names.hpp"
#include "table/units.hpp"

namespace inlier::defaults {
namespace {

using table::ErrorName;

// These may be errors, but may as well be spreads, weights or limits, so they only get a note.
constexpr auto doubtful_names = std::to_array<std::string_view>(
    {"sd", "se", "sem", "std", "stdev", "stddev", "ivar", "variance"});
constexpr auto interval_ends =
    std::to_array<std::string_view>({"lo", "hi", "low", "high", "lower", "upper", "min", "max"});

// In a stack, an error is of a column in its own table.
std::vector<ErrorName> readings_of(const Table& table, const std::string& name) {
  const std::string prefix = table::plain_name(table.member_of(name).prefix());
  std::vector<ErrorName> all = table::as_error(name.substr(std::min(name.size(), prefix.size())));
  for (ErrorName& error : all) {
    if (!error.of.empty()) error.of.insert(0, prefix);
  }
  return all;
}

std::vector<ErrorName> readings_of(const Table& table, const Column& column) {
  std::vector<ErrorName> all = readings_of(table, column.name);
  all.append_range(readings_of(table, column.alias));
  return all;
}

bool is_of(const ErrorName& error, const Column& column) {
  return !error.of.empty() && (error.of == table::plain_name(column.name) ||
                               error.of == table::plain_name(column.alias));
}

// By side.
using Matches = std::array<std::vector<const Column*>, 3>;

template <typename Test>
Matches matches_of(const Table& table, const std::set<std::size_t>& taken, Test fits) {
  Matches found;
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& column = table.column(i);
    if (taken.contains(i) || column.type != Column::Type::number ||
        std::ranges::none_of(column.numbers, [](double number) { return std::abs(number) > 0; })) {
      continue;
    }
    const std::vector<ErrorName> readings = readings_of(table, column);
    if (const auto reading = std::ranges::find_if(readings, fits); reading != readings.end()) {
      found.at(static_cast<std::size_t>(reading->side)).push_back(&column);
    }
  }
  // In CDS tables, e_y beside E_y is the lower error beside the upper.
  if (std::vector<const Column*>& both = found[0]; both.size() == 2) {
    std::ranges::sort(both, std::greater(), &Column::name);
    const std::string lower = table::own_name(table, both[0]->name);
    if (lower.starts_with("e_") && table::own_name(table, both[1]->name) == 'E' + lower.substr(1)) {
      return {{{}, {both[0]}, {both[1]}}};
    }
  }
  return found;
}

// Those outside brackets and backticks.
std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool quoted = false;
  for (const char c : text) {
    quoted = quoted != (c == '`');
    if (!quoted) depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if (c == ',' && depth == 0 && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

// Empty if it states none. What follows a name may be no unit, as in "error (1 sigma)".
std::string stated_unit(const Column& column) {
  const std::string& unit = column.unit;
  if (column.counts_days() || unit == "day" || unit == "days") return "d";
  const bool is_unit = table::unit_likeness(unit) != table::UnitLikeness::none;
  return is_unit && !unit.starts_with("1 s") ? unit : "";
}

void require_same_unit(const Table& table, const Column& value, const Column& error,
                       const std::string& option) {
  const std::string wanted = stated_unit(value);
  const std::string given = stated_unit(error);
  if (wanted.empty() || given.empty() || wanted == given) return;
  throw Error(fmt::format(
      "{}: {} is in {}, but its error {} is in {}. Convert it, as in {} '{}/1000', with the factor "
      "that is right; with *1 it is taken as it is.",
      table.source(), in_quotes(value.name), printable(wanted), in_quotes(error.name),
      printable(given), option,
      printable(language::print_name(std::string(table::split_unit(error.name).name)))));
}

// A lower error is often saved with a minus sign.
std::string size_of(const Column& column) {
  const bool negated =
      std::ranges::none_of(column.numbers, [](double number) { return number > 0; });
  return (negated ? "-" : "") + language::print_name(column.name);
}

}  // namespace

std::string checked_expression(const Table& table, const std::string& text,
                               const std::string& option) {
  if (std::ranges::contains(table::names_in_file(table), text)) return language::print_name(text);
  model::evaluate(table, text, option);
  const language::Syntax parsed = language::parse_condition({text, option});
  return language::print(parsed.statements.front().right);
}

std::optional<ErrorBar> error_given(const Table& table, const std::string& text,
                                    const std::string& option) {
  if (lower_case(text) == "none") return std::nullopt;
  const bool is_column = std::ranges::contains(table::names_in_file(table), text);
  const std::vector<std::string> sides = is_column ? std::vector{text} : split_at_commas(text);
  if (sides.size() > 2) throw Error(option + " takes one error, or the lower and then the upper");
  return ErrorBar{checked_expression(table, sides.front(), option),
                  checked_expression(table, sides.back(), option)};
}

void require_unit_of(const Table& table, std::size_t column, const ErrorBar& bar,
                     const std::string& option) {
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& error = table.column(i);
    for (const std::string& name : {error.name, std::string(table::split_unit(error.name).name)}) {
      const std::string written = lower_case(language::print_name(name));
      if (i != column && (written == lower_case(bar.below) || written == lower_case(bar.above))) {
        require_same_unit(table, table.column(column), error, option);
      }
    }
  }
}

std::optional<ErrorBar> error_found(const Table& table, std::size_t column,
                                    const std::set<std::size_t>& taken, bool may_be_lone,
                                    const std::string& option) {
  const Column& own = table.column(column);
  Matches found =
      matches_of(table, taken, [&](const ErrorName& error) { return is_of(error, own); });
  if (may_be_lone && found == Matches()) {
    std::set<std::size_t> others = taken;
    for (std::size_t i = 0; i < table.columns(); ++i) {
      if (!is_error_column(table, i) || table::members_of(table, {i, column}).size() > 1)
        others.insert(i);
    }
    found = matches_of(table, others, [](const ErrorName& error) { return error.of.empty(); });
  }
  const auto& [both, below, above] = found;
  if (below.size() == 1 && above.size() == 1) {
    for (const Column* side : {below[0], above[0]}) require_same_unit(table, own, *side, option);
    return ErrorBar{size_of(*below[0]), size_of(*above[0])};
  }
  if (both.size() > 1) {
    throw Error(fmt::format(
        "{} and {} of {} could each be the error of {}. Choose with {} COLUMN, or {} none.",
        in_quotes(both[0]->name), in_quotes(both[1]->name), table.source(), in_quotes(own.name),
        option, option));
  }
  if (both.empty()) return std::nullopt;
  require_same_unit(table, own, *both[0], option);
  const std::string name = language::print_name(both[0]->name);
  return ErrorBar{name, name};
}

bool is_error_column(const Table& table, std::size_t column) {
  const Column& own = table.column(column);
  bool is_lone = false;
  for (const ErrorName& error : readings_of(table, own)) {
    is_lone = is_lone || error.of.empty();
    for (std::size_t i = 0; i < table.columns(); ++i) {
      if (is_of(error, table.column(i))) return true;
    }
  }
  // A "sigma" that has an error itself is a measurement.
  for (std::size_t i = 0; is_lone && i < table.columns(); ++i) {
    is_lone = std::ranges::none_of(readings_of(table, table.column(i)),
                                   [&](const ErrorName& error) { return is_of(error, own); });
  }
  return is_lone;
}

void report_unused_columns(const Table& table, const std::set<std::size_t>& used,
                           Verdict& verdict) {
  const std::vector<std::string> all = table::names_in_file(table);
  std::set<std::string> unused;
  for (const std::string& name : all) unused.insert(table::plain_name(name));
  std::set<std::string> read;
  for (const std::size_t column : used) {
    read.insert(table.column(column).name);
    unused.erase(table::plain_name(table.column(column).name));
  }
  const auto is_interval_end = [&](const std::string& name) {
    const std::size_t split = name.rfind('_');
    return split != std::string::npos &&
           std::ranges::contains(interval_ends, name.substr(split + 1)) &&
           std::ranges::any_of(read, [&](const std::string& own) {
             return table::plain_name(own) == name.substr(0, split);
           });
  };
  std::vector<std::string> errors;
  std::vector<std::string> correlations;
  for (const std::string& name : all) {
    if (read.contains(name)) continue;
    const std::vector<ErrorName> readings = readings_of(table, name);
    const bool of_used = std::ranges::any_of(readings, [&](const ErrorName& error) {
      return error.of.empty() || std::ranges::any_of(used, [&](std::size_t i) {
               return is_of(error, table.column(i));
             });
    });
    const bool of_other = std::ranges::any_of(
        readings, [&](const ErrorName& error) { return unused.contains(error.of); });
    const std::string plain = table::plain_name(table::own_name(table, name));
    const bool says_so = plain.ends_with("err") || plain.ends_with("error") ||
                         plain.starts_with("err") || plain.contains("uncert") ||
                         std::ranges::contains(doubtful_names, plain) || is_interval_end(plain);
    if (of_used || (says_so && !of_other)) errors.push_back(in_quotes(name));
    if (table::looks_like_correlation(name)) correlations.push_back(in_quotes(name));
  }
  if (!errors.empty()) add_diagnostic(verdict, "unused_error", {{"columns", listed(errors, 5)}});
  if (!correlations.empty()) {
    add_diagnostic(verdict, "unused_correlation", {{"columns", listed(correlations, 5)}});
  }
}

}  // namespace inlier::defaults
