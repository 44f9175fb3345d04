// Tables of evenly spaced inputs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "inlier/prediction.hpp"
#include "inlier/simulate.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/column_builder.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"
#include "table/text/cursor.hpp"

namespace inlier {
namespace {

constexpr double most_rows = 1e7;

[[noreturn]] void fail(std::string_view axis, std::string_view problem) {
  throw Error(fmt::format("the grid {}: {}", in_quotes(axis), problem));
}

Column axis_of(std::string_view axis) {
  constexpr std::string_view usage = "write NAME=LOW:HIGH:COUNT, as in x=0:10:101, or NAME=VALUE";
  const std::size_t equals = axis.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == axis.size()) {
    fail(axis, usage);
  }
  const std::string name(trimmed(axis.substr(0, equals)));
  const std::string_view values = trimmed(axis.substr(equals + 1));
  const auto parts = table::split(values, {':'}).value_or(std::vector<std::string>());
  const bool of_dates =
      parts.size() == 3 && table::parse_date(parts[0]).only() && table::parse_date(parts[1]).only();
  if (!of_dates && (parts.size() < 2 || !table::parse_number(parts[0]))) {
    table::ColumnBuilder one;
    one.add(values);
    const bool is_date = table::parse_date(values).only().has_value();
    return std::move(one).finish(name, is_date ? table::Conventions() : table::as_written());
  }
  std::vector<double> numbers;
  for (const std::string& part : parts) {
    const bool is_end = of_dates && numbers.size() < 2;
    numbers.push_back(
        (is_end ? table::parse_date(part).only() : table::parse_number(part)).value_or(HUGE_VAL));
  }
  if (numbers.size() != 3 || !std::isfinite(numbers[0] + numbers[1] + numbers[2])) {
    fail(axis, usage);
  }
  const double count = numbers[2];
  if (count < 1 || count > most_rows || count != std::floor(count)) {
    fail(axis, fmt::format("its count must be a whole number from 1 to {}", most_rows));
  }
  Column column{.name = name, .numbers = std::vector<double>(static_cast<std::size_t>(count))};
  if (of_dates) {
    column.type = Column::Type::date;
    column.unit = table::date_unit;
  }
  const double steps = std::max(count - 1, 1.0);
  for (std::size_t i = 0; i < column.numbers.size(); ++i) {
    // Dividing last makes 0:1:11 give 0.3 exactly.
    const auto step = static_cast<double>(i);
    column.numbers[i] = (numbers[0] * (steps - step) + numbers[1] * step) / steps;
  }
  column.numbers.front() = numbers[0];
  if (count > 1) column.numbers.back() = numbers[1];
  return column;
}

// Each cell `repeats` times in a row, and the whole again until there are `rows`.
Column tiled(Column column, std::size_t repeats, std::size_t rows) {
  const auto tile = [&]<typename Cell>(std::vector<Cell>& cells) {
    std::vector<Cell> all(cells.empty() ? 0 : rows);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = cells[i / repeats % cells.size()];
    cells = std::move(all);
  };
  tile(column.numbers);
  tile(column.word_ids);
  if (column.obstacle) column.obstacle->row *= repeats;
  return column;
}

}  // namespace

Table grid(std::span<const std::string> axes, const Table& rows) {
  if (axes.empty()) return rows;
  if (rows.selection() != nullptr) return grid(axes, table::only_selected(rows));
  std::vector<Column> columns;
  auto total = static_cast<double>(rows.columns() == 0 ? 1 : rows.rows());
  std::vector<std::string> names = table::names_of(rows);
  for (const std::string& axis : axes) {
    const Column& column = columns.emplace_back(axis_of(axis));
    if (std::ranges::contains(names, column.name)) fail(axis, "that column is given twice");
    names.push_back(column.name);
    total *= static_cast<double>(column.numbers.size());
    if (total > most_rows) {
      fail(axis, fmt::format("with it there are more than {} rows", most_rows));
    }
  }
  const auto size = static_cast<std::size_t>(total);
  std::size_t repeats = size / std::max<std::size_t>(rows.rows(), 1);
  Table table("the grid", {}, rows.notes());
  for (std::size_t i = 0; i < rows.columns(); ++i) table.add(tiled(rows.column(i), repeats, size));
  for (Column& column : columns) {
    repeats /= column.numbers.size();
    table.add(tiled(std::move(column), repeats, size));
  }
  return table;
}

Table grids(std::span<const std::string> axes, const Table& rows) {
  const auto table_in = [](const std::string& axis) {
    const std::size_t end = axis.find_first_of(".=");
    return end != std::string::npos && axis[end] == '.' ? axis.substr(0, end) : "";
  };
  const bool is_stack = !rows.origin().members.empty();
  if (axes.empty() || (!is_stack && std::ranges::contains(axes, "", table_in)))
    return grid(axes, rows);
  Table::Named tables = rows.columns() == 0 ? Table::Named() : rows.unstack();
  for (const std::string& axis : axes) {
    const std::string name = table_in(axis);
    auto own = std::ranges::find(tables, name, &Table::Named::value_type::first);
    if (own == tables.end()) own = tables.emplace(own, name, Table());
    own->second = grid(std::array{axis.substr(name.empty() ? 0 : name.size() + 1)}, own->second);
  }
  return Table::stack(std::move(tables));
}

}  // namespace inlier
