// What several users of a table ask of its columns.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inlier/table.hpp"

namespace inlier::table {

std::vector<std::string> names_of(const Table& table);
/// With those that were not held.
std::vector<std::string> names_in_file(const Table& table);

/// Without the name of its table in a stack.
std::string own_name(const Table& table, const std::string& column);
/// The names of the tables in a stack that these columns belong to.
std::vector<std::string> members_of(const Table& table, const std::set<std::size_t>& columns);

/// Why this cell is no number; nothing if it is one, or is missing.
std::optional<Column::Obstacle> obstacle_in(const Column& column, std::size_t row);
/// The first among the selected rows.
std::optional<Column::Obstacle> obstacle_in(const Table& table, const Column& column);
/// With its place.
std::string describe(const Table& table, const Column& column, const Column::Obstacle& obstacle);
/// Throws `Error` at the first selected cell of one of its columns that is no number.
void require_numbers(const Table& table, const Column& column);

bool has_limits(const Column& column);
/// By row: -2 for a cell such as "<3", -1 for "<=3", 1 for ">=3", 2 for ">3", and 0 for any other.
std::vector<double> limit_sides(const Column& column);

std::string_view type_name(Column::Type type);

/// Over the selected rows.
struct Totals {
  std::size_t missing = 0;
  std::optional<double> sum;  ///< Of the finite values; nothing for text or booleans.
};
Totals totals_of(const Table& table, const Column& column);

/// The selected rows in order; empty if there is no selection.
std::vector<std::uint32_t> selected_list(const Table& table);
/// A column of these rows, which knows nothing of the others.
Column cells_in(const Column& whole, std::span<const std::uint32_t> rows);
/// A table of the selected rows alone, numbered anew.
Table only_selected(const Table& table);

}  // namespace inlier::table
