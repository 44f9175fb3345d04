// Several tables as one. A missing value already keeps a row from the observations that need it, so
// each observation finds the rows of its own table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier {
namespace {

void check_member_names(const Table::Named& tables) {
  const auto is_plain = [](unsigned char c) {
    return c >= 0x80 || c == '_' || std::isalnum(c) != 0;
  };
  std::vector<std::string> met;
  for (const auto& [name, table] : tables) {
    if (!std::ranges::all_of(name, is_plain) || name.find_first_of("0123456789") == 0) {
      throw Error(fmt::format(
          "a table cannot be named {}: use letters, digits and _, and start with a letter",
          in_quotes(name)));
    }
    if (std::ranges::contains(met, lower_case(name))) {
      throw Error(name.empty() ? "two tables have no name. Name them, as in --data rv=a.csv."
                               : "two tables are named " + in_quotes(name));
    }
    met.push_back(lower_case(name));
    if (!table.origin().members.empty()) throw Error(in_quotes(name) + " is itself several tables");
    if (table.rows() == 0) throw Error(fmt::format("the table {} has no rows", in_quotes(name)));
  }
}

Column placed(Column column, const Table::Member& member, std::size_t rows) {
  const auto pad = [&]<typename Cell>(std::vector<Cell>& cells, Cell missing) {
    cells.reserve(rows);
    cells.insert(cells.begin(), member.first, missing);
    cells.resize(rows, missing);
  };
  pad(column.numbers, std::numeric_limits<double>::quiet_NaN());
  if (!column.word_ids.empty()) pad(column.word_ids, Column::no_word);
  if (column.obstacle) column.obstacle->row += member.first;
  column.name.insert(0, member.prefix());
  if (!column.alias.empty()) column.alias.insert(0, member.prefix());
  return column;
}

}  // namespace

Table Table::stack(Named tables) {
  if (tables.empty()) throw Error("there are no tables");
  if (tables.size() == 1 && tables.front().first.empty()) return tables.front().second;
  check_member_names(tables);
  std::ranges::stable_partition(tables, [](const auto& one) { return one.first.empty(); });
  Table all;
  std::size_t rows = 0;
  std::vector<std::string> sources;
  for (const auto& [name, table] : tables) {
    const bool is_file = table.source_ != Table().source_ || name.empty();
    sources.push_back(is_file ? table.source_ : "the table " + name);
    all.origin_.members.push_back({name, sources.back(), rows, table.rows()});
    rows += table.rows();
  }
  all.source_ = fmt::format("{}", fmt::join(sources, " and "));
  Selection selection;
  for (const auto& [member, table] :
       std::views::zip(all.origin_.members, tables | std::views::values)) {
    all.lines_.push_back({member.first, 0});
    for (const LineRun& run : table.lines_)
      all.lines_.push_back({member.first + run.row, run.line});
    all.notes_.append_range(table.notes_);
    for (const std::string& name : table::names_in_file(table)) {
      const Member owner = all.member_of(all.origin_.columns.emplace_back(member.prefix() + name));
      if (owner.name == member.name) continue;
      throw Error(fmt::format("{} has a column {}, so no table can be named {}", member.source,
                              in_quotes(name), in_quotes(owner.name)));
    }
    for (const auto& column : table.columns_) all.add(placed(*column, member, rows));
    for (std::size_t row = 0; row < member.rows; ++row)
      selection.rows.push_back(table.selected(row));
    if (!table.selection_) continue;
    selection.condition += (selection.condition.empty() ? "" : "; ") + table.selection_->condition;
  }
  if (!selection.condition.empty()) all.select(std::move(selection));
  return all;
}

Table::Named Table::unstack() const {
  if (origin_.members.empty()) return {{"", *this}};
  Named tables;
  for (const Member& member : origin_.members) {
    Table& own = tables.emplace_back(member.name, Table(member.source, {}, {})).second;
    std::vector<std::uint32_t> rows(member.rows);
    std::ranges::iota(rows, member.first);
    for (const auto& column : columns_) {
      if (member_of(column->name).name != member.name) continue;
      Column cells = table::cells_in(*column, rows);
      cells.name.erase(0, member.prefix().size());
      cells.alias.erase(0, member.prefix().size());
      cells.correlations = column->correlations;
      own.add(std::move(cells));
    }
    if (!selection_ || own.columns() == 0) continue;
    own.select({selection_->condition,
                {std::from_range, selection_->rows | std::views::drop(member.first) |
                                      std::views::take(member.rows)}});
  }
  return tables;
}

Table::Member Table::member_at(std::size_t row) const {
  const auto found =
      std::ranges::find_if(origin_.members, [&](const Member& one) { return one.holds(row); });
  return found == origin_.members.end() ? Member{"", source_, 0, rows()} : *found;
}

Table::Member Table::member_of(std::string_view column) const {
  // A table with no name is the first, and has all that no other does.
  for (const Member& member : origin_.members | std::views::reverse) {
    if (lower_case(column).starts_with(lower_case(member.prefix()))) return member;
  }
  return {"", source_, 0, rows()};
}

}  // namespace inlier
