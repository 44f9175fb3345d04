#include "model/column_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "inlier/error.hpp"
#include "model/levels.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::model {
namespace {

std::string nearest_label(const Table& table, std::size_t column, const std::string& label) {
  return column == row_number ? "" : suggestion(label, table.column(column).words);
}

std::vector<bool> matching_rows(const Definition& definition, const ColumnSource& source,
                                const Table& table, Binding& binding) {
  if (source.kind == ColumnSource::Kind::same_label) {
    std::vector<bool> same(table.rows());
    for (std::size_t row = 0; row < same.size(); ++row) {
      same[row] = table.column(source.column).label(row) == table.column(source.other).label(row);
    }
    return same;
  }
  std::vector<bool> matches = rows_labelled(table, source.column, source.label);
  if (!std::ranges::contains(matches, true)) {
    // A label may be absent from this one table, but a near miss is a slip.
    const std::string message = missing_label(table, source.column, source.label);
    const bool is_part = table.origin().is_part;
    if (!is_part && !nearest_label(table, source.column, source.label).empty()) {
      definition.source.fail(source.span, message);
    }
    binding.notes.push_back((is_part ? "In part of the data, " : "In this table ") + message);
  }
  return matches;
}

}  // namespace

std::string missing_label(const Table& table, std::size_t column, const std::string& label) {
  return fmt::format("no row has {} = {}.{}",
                     column == row_number ? "row" : table.column(column).name, in_quotes(label),
                     nearest_label(table, column, label));
}

std::span<const double> column_values(const Definition& definition, const ColumnSource& source,
                                      const Table& table, Binding& binding) {
  if (source.kind == ColumnSource::Kind::numbers && source.column != row_number) {
    const Column& column = table.column(source.column);
    table::require_numbers(table, column);
    if (column.counts_days()) {
      binding.notes.push_back(
          fmt::format("As a number, {} is in {}.", in_quotes(column.name), column.unit));
    }
    return column.numbers;
  }
  if (source.kind == ColumnSource::Kind::limit_side) {
    return binding.derived_columns.emplace_back(table::limit_sides(table.column(source.column)));
  }
  std::vector<double> values(table.rows());
  if (source.kind == ColumnSource::Kind::numbers) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = static_cast<double>(table.number(row));
    }
  } else if (source.kind == ColumnSource::Kind::level) {
    std::ranges::copy(find_levels(table, {source.column}, std::vector(values.size(), true)).of_row,
                      values.begin());
  } else if (source.kind == ColumnSource::Kind::position) {
    const Column& column = table.column(source.column);
    std::ranges::fill(values, std::numeric_limits<double>::quiet_NaN());
    std::ranges::iota(
        std::span(values).subspan(table.member_of(column.name).first, column.correlations->size),
        0);
  } else {
    std::ranges::copy(matching_rows(definition, source, table, binding), values.begin());
  }
  for (std::size_t row = 0; source.column != row_number && row < values.size(); ++row) {
    if (table.column(source.column).missing(row)) {
      values[row] = std::numeric_limits<double>::quiet_NaN();
    }
  }
  return binding.derived_columns.emplace_back(std::move(values));
}

void require_one_table(const Definition& definition, const Table& table, const Dependencies& needs,
                       Span span) {
  const std::set<std::size_t> columns = table_columns(definition, needs);
  if (table::members_of(table, columns).size() < 2) return;
  definition.source.fail(
      span, fmt::format("this reads both {} and {}, whose tables have no row in common. To take a "
                        "value from another table, write interp(its.x, its.y, x).",
                        in_quotes(table.column(*columns.begin()).name),
                        in_quotes(table.column(*columns.rbegin()).name)));
}

}  // namespace inlier::model
