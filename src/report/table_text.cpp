// How a table was read, as text for people.
#include <fmt/format.h>

#include <algorithm>

#include "inlier/table.hpp"
#include "report/text_sections.hpp"
#include "report/text_table.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace {

constexpr std::size_t rows_shown = 5;
constexpr std::size_t line_width = 100;
constexpr std::size_t widest_cell = 26;

std::string separator_name(char separator) {
  switch (separator) {
    case ',': return "commas";
    case ';': return "semicolons";
    case '\t': return "tabs";
    case '|': return "bars";
    case ' ': return "spaces";
    default: return in_quotes({&separator, 1});
  }
}

std::string origin_line(const Table::Origin& origin) {
  if (origin.format.empty()) return "";
  std::string line = "Format: " + origin.format;
  if (!origin.part.empty()) line += ", " + printable(origin.part);
  if (origin.separator) line += "; separated by " + separator_name(*origin.separator);
  if (origin.header_line > 0) line += fmt::format("; header on line {}", origin.header_line);
  return line + (origin.named ? "\n" : "; no header\n");
}

std::string column_section(const Table& table) {
  std::vector<report::Cells> rows = {{"column", "type", "unit", "missing"}};
  for (std::size_t i = 0; i < table.columns(); ++i) {
    const Column& column = table.column(i);
    const bool has_alias = !column.alias.empty() && column.alias != lower_case(column.name);
    rows.push_back({has_alias ? fmt::format("{} (or {})", column.name, column.alias) : column.name,
                    std::string(table::type_name(column.type)), column.unit,
                    std::to_string(table::totals_of(table, column).missing)});
  }
  return report::aligned(rows);
}

std::string first_rows(const Table& table) {
  std::vector<std::size_t> shown;
  std::vector<report::Cells> rows = {{"row"}};
  for (std::size_t row = 0; row < table.rows() && shown.size() < rows_shown; ++row) {
    if (!table.selected(row)) continue;
    shown.push_back(row);
    rows.push_back({std::to_string(row + 1)});
  }
  std::size_t width = 2 + std::max<std::size_t>(3, rows.back().front().size());
  std::size_t count = 0;
  for (; count < table.columns(); ++count) {
    const Column& column = table.column(count);
    report::Cells cells = {shortened(column.name, widest_cell)};
    for (const std::size_t row : shown) {
      cells.push_back(column.missing(row) ? "-" : shortened(column.label(row), widest_cell));
    }
    width += 2 + character_count(std::ranges::max(cells, {}, character_count));
    if (width > line_width) break;
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(std::move(cells[i]));
  }
  const std::size_t left = table.columns() - count;
  return report::aligned(rows) +
         (left == 0 ? "" : fmt::format("  and {}\n", counted(left, "more column")));
}

}  // namespace

std::string Table::summary() const {
  return fmt::format(
      "{}{}\n{}\n{}",
      report::data_line(*this, selection_ ? selection_->rows : std::vector<bool>(rows(), true)),
      origin_line(origin_), column_section(*this), first_rows(*this));
}

}  // namespace inlier
