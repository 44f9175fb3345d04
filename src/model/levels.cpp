#include "model/levels.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <tuple>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/dates.hpp"

namespace inlier::model {
namespace {

using Cell = std::pair<std::int32_t, double>;

Cell cell(const Table& table, std::size_t column, std::size_t row) {
  if (column == row_number) return {Column::no_word, static_cast<double>(row + 1)};
  const Column& cells = table.column(column);
  // Adding zero turns -0 into 0.
  return {cells.word_id(row),
          cells.word_id(row) == Column::no_word ? cells.numbers[row] + 0.0 : 0.0};
}

bool comes_before(const Table& table, const Grouping& grouping, std::size_t a, std::size_t b) {
  for (const std::size_t column : grouping) {
    const auto key = [&](std::size_t row) {
      const auto [word, number] = cell(table, column, row);
      const bool is_word = word != Column::no_word;
      return std::tuple(
          is_word, number,
          is_word ? std::string_view(table.column(column).words[static_cast<std::size_t>(word)])
                  : "");
    };
    if (key(a) != key(b)) return key(a) < key(b);
  }
  return false;
}

}  // namespace

Levels find_levels(const Table& table, const Grouping& grouping,
                   const std::vector<bool>& included) {
  Levels levels{.of_row = std::vector<std::uint32_t>(table.rows())};
  for (const std::size_t column : grouping) {
    // Each column splits the levels so far.
    boost::unordered_flat_map<std::pair<std::uint32_t, Cell>, std::uint32_t> ids;
    levels.first_rows.clear();
    const auto key = [&](std::size_t row) {
      return std::pair(levels.of_row[row], cell(table, column, row));
    };
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      if (included[row] && ids.try_emplace(key(row), ids.size()).second) {
        levels.first_rows.push_back(row);
      }
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const auto found = ids.find(key(row));
      levels.of_row[row] = found == ids.end() ? no_level : found->second;
    }
  }
  std::ranges::sort(levels.first_rows,
                    [&](auto a, auto b) { return comes_before(table, grouping, a, b); });
  std::vector<std::uint32_t> sorted(levels.first_rows.size());
  for (std::uint32_t i = 0; i < sorted.size(); ++i) sorted[levels.of_row[levels.first_rows[i]]] = i;
  for (std::uint32_t& level : levels.of_row) {
    if (level != no_level) level = sorted[level];
  }
  return levels;
}

bool same_cell(const Table& table, std::size_t column, std::size_t row, std::size_t other_row) {
  return cell(table, column, row) == cell(table, column, other_row);
}

std::string level_label(const Table& table, const Grouping& grouping, std::size_t row) {
  std::string label;
  for (const std::size_t column : grouping) {
    if (!label.empty()) label += ',';
    label += column == row_number ? std::to_string(row + 1) : table.column(column).label(row);
  }
  return label;
}

std::vector<bool> rows_labelled(const Table& table, std::size_t column, const std::string& label) {
  std::vector<bool> matches(table.rows());
  Cell wanted = {Column::no_word,
                 table::parse_number(label).value_or(std::numeric_limits<double>::quiet_NaN())};
  if (column != row_number) {
    const Column& cells = table.column(column);
    if (cells.counts_days()) {
      wanted.second = table::parse_days(label, cells.type).value_or(wanted.second);
    }
    const std::vector<std::string>& words = cells.words;
    const auto found = std::ranges::find_if(words, [&](const std::string& word) {
      return cells.type == Column::Type::boolean ? lower_case(word) == lower_case(label)
                                                 : word == label;
    });
    if (found != words.end()) wanted = {static_cast<std::int32_t>(found - words.begin()), 0};
  }
  for (std::size_t row = 0; row < matches.size(); ++row) {
    matches[row] = cell(table, column, row) == wanted;
  }
  return matches;
}

}  // namespace inlier::model
