#include "table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/interpretation.hpp"

namespace inlier::table {

std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < table.columns(); ++i) names.push_back(table.column(i).name);
  return names;
}

std::vector<std::string> names_in_file(const Table& table) {
  std::vector<std::string> names = table.origin().columns;
  const std::set<std::string> listed(names.begin(), names.end());
  std::ranges::copy_if(names_of(table), std::back_inserter(names),
                       [&](const std::string& name) { return !listed.contains(name); });
  return names;
}

std::string own_name(const Table& table, const std::string& column) {
  return column.substr(table.member_of(column).prefix().size());
}

std::vector<std::string> members_of(const Table& table, const std::set<std::size_t>& columns) {
  std::set<std::string> names;
  for (const std::size_t index : columns)
    names.insert(table.member_of(table.column(index).name).name);
  return {names.begin(), names.end()};
}

std::optional<Column::Obstacle> obstacle_in(const Column& column, std::size_t row) {
  if (!std::isnan(column.numbers[row]) || column.missing(row)) return std::nullopt;
  return obstacle_at(row, column.label(row), column.type);
}

std::optional<Column::Obstacle> obstacle_in(const Table& table, const Column& column) {
  if (!column.obstacle || table.selected(column.obstacle->row)) return column.obstacle;
  for (std::size_t row = column.obstacle->row; row < table.rows(); ++row) {
    if (!table.selected(row)) continue;
    if (auto obstacle = obstacle_in(column, row)) return obstacle;
  }
  return std::nullopt;
}

std::string describe(const Table& table, const Column& column, const Column::Obstacle& obstacle) {
  return fmt::format("{}, column {}: {}", table.place(obstacle.row), in_quotes(column.name),
                     obstacle.reason);
}

void require_numbers(const Table& table, const Column& column) {
  if (const auto obstacle = obstacle_in(table, column)) {
    throw Error(describe(table, column, *obstacle));
  }
}

bool has_limits(const Column& column) {
  return column.type == Column::Type::number &&
         std::ranges::any_of(column.words,
                             [](const std::string& word) { return parse_limit(word).has_value(); });
}

std::vector<double> limit_sides(const Column& column) {
  std::vector<double> sides(column.numbers.size());
  for (std::size_t row = 0; row < sides.size(); ++row) {
    const std::int32_t id = column.word_id(row);
    if (id == Column::no_word) continue;
    if (const auto limit = parse_limit(column.words[static_cast<std::size_t>(id)])) {
      sides[row] = (limit->upper ? -1 : 1) * (limit->strict ? 2 : 1);
    }
  }
  return sides;
}

std::string_view type_name(Column::Type type) {
  constexpr std::array<std::string_view, 5> names = {"number", "date", "time", "boolean", "text"};
  return names.at(static_cast<std::size_t>(type));
}

Totals totals_of(const Table& table, const Column& column) {
  Totals totals;
  double sum = 0;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    if (!table.selected(row)) continue;
    if (std::isfinite(column.numbers[row])) {
      sum += column.numbers[row];
    } else if (column.missing(row)) {
      ++totals.missing;
    }
  }
  if (column.type != Column::Type::text && column.type != Column::Type::boolean) totals.sum = sum;
  return totals;
}

std::vector<std::uint32_t> selected_list(const Table& table) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; table.selection() != nullptr && row < table.rows(); ++row) {
    if (table.selected(row)) rows.push_back(row);
  }
  return rows;
}

Column cells_in(const Column& whole, std::span<const std::uint32_t> rows) {
  Column column{.name = whole.name, .alias = whole.alias, .unit = whole.unit, .type = whole.type};
  std::unordered_map<std::int32_t, std::int32_t> new_ids;
  column.numbers.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    const std::size_t place = column.numbers.size();
    column.numbers.push_back(whole.numbers.at(row));
    if (whole.word_id(row) == Column::no_word) continue;
    const auto [entry, is_new] = new_ids.try_emplace(whole.word_id(row), std::ssize(column.words));
    if (is_new) column.words.push_back(whole.label(row));
    column.word_ids.resize(rows.size(), Column::no_word);
    column.word_ids[place] = entry->second;
    if (!column.obstacle) column.obstacle = obstacle_in(column, place);
  }
  return column;
}

Table only_selected(const Table& table) {
  if (table.selection() == nullptr) return table;
  const std::vector<std::uint32_t> rows = selected_list(table);
  Table fewer("the selected rows of " + table.source(), {}, table.notes());
  for (std::size_t i = 0; i < table.columns(); ++i) fewer.add(cells_in(table.column(i), rows));
  return fewer;
}

}  // namespace inlier::table
