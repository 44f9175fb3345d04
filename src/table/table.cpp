#include "inlier/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"

namespace inlier {

std::string Column::label(std::size_t row) const {
  if (word_id(row) != no_word) return words[static_cast<std::size_t>(word_id(row))];
  if (missing(row)) return "";
  return counts_days() ? table::days_label(numbers[row], type) : fmt::format("{}", numbers[row]);
}

Table::Table(std::string source, std::vector<LineRun> lines, std::vector<std::string> notes)
    : Table(std::move(source), std::move(lines), std::move(notes), {}) {}

Table::Table(std::string source, std::vector<LineRun> lines, std::vector<std::string> notes,
             Origin origin)
    : source_(std::move(source)),
      lines_(std::move(lines)),
      notes_(std::move(notes)),
      origin_(std::move(origin)) {}

Table& Table::add(std::string name, std::vector<double> numbers) {
  Column column;
  column.name = std::move(name);
  column.numbers = std::move(numbers);
  return add(std::move(column));
}

Table& Table::add_labels(std::string name, const std::vector<std::string>& labels) {
  table::ColumnBuilder builder;
  for (const std::string& label : labels) builder.add(label);
  return add(std::move(builder).finish(std::move(name), table::as_written()));
}

Table& Table::add(Column column) {
  if (!columns_.empty() && column.numbers.size() != rows()) {
    throw Error(fmt::format("column {} has {}, but the table has {}", in_quotes(column.name),
                            counted(column.numbers.size(), "row"), rows()));
  }
  columns_.push_back(std::make_shared<const Column>(std::move(column)));
  return *this;
}

Table& Table::select(Selection selection) {
  if (selection.rows.size() != rows()) {
    throw Error(fmt::format("the selection has {}, but the table has {}",
                            counted(selection.rows.size(), "row"), rows()));
  }
  selection_ = std::make_shared<const Selection>(std::move(selection));
  return *this;
}

std::size_t Table::selected_rows() const {
  return selection_ ? static_cast<std::size_t>(std::ranges::count(selection_->rows, true)) : rows();
}

std::vector<std::string> Table::stray_cells() const {
  std::vector<std::string> found;
  for (const auto& column : columns_) {
    const auto obstacle = table::obstacle_in(*this, *column);
    if (!obstacle || column->type == Column::Type::text) continue;
    found.push_back(table::describe(*this, *column, *obstacle));
    if (obstacle->ambiguous) throw Error(found.back());
  }
  return found;
}

std::size_t Table::rows() const { return columns_.empty() ? 0 : columns_.front()->numbers.size(); }

Table Table::part(std::span<const std::uint32_t> rows, std::string source) const {
  Table fewer(std::move(source), {}, {}, origin_);
  fewer.origin_.is_part = true;
  for (const auto& column : columns_) fewer.add(table::cells_in(*column, rows));
  std::vector<std::size_t> ascending;
  ascending.reserve(rows.size());
  fewer.numbers_.reserve(rows.size());
  for (const std::uint32_t row : rows) ascending.push_back(number(row));
  std::ranges::sort(ascending);
  for (const std::uint32_t row : rows) {
    if (const auto line = line_of(row)) fewer.lines_.push_back({fewer.numbers_.size(), *line});
    const auto after = std::ranges::upper_bound(ascending, number(row));
    fewer.numbers_.push_back(static_cast<std::uint32_t>(after - ascending.begin()));
  }
  return fewer;
}

std::optional<std::size_t> Table::line_of(std::size_t row) const {
  const auto after = std::ranges::upper_bound(lines_, row, {}, &LineRun::row);
  if (after == lines_.begin()) return std::nullopt;
  const LineRun& run = *std::prev(after);
  return run.line == 0 ? std::nullopt : std::optional(run.line + row - run.row);
}

std::string Table::place(std::size_t row) const {
  const std::optional<std::size_t> line = line_of(row);
  const Member member = member_at(row);
  const std::size_t own = number(row) - member.first;
  return line ? fmt::format("{}, line {} (row {})", member.source, *line, own)
              : fmt::format("{}, row {}", member.source, own);
}

}  // namespace inlier
