#include "table/text/reading.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace inlier::table {
namespace {

// A line whose quotes are wrong is one cell here. If it is a row, that is an error later.
std::vector<Record> records_of(const Dialect& dialect, const Head& head, std::size_t first_line) {
  std::vector<Record> records;
  Cursor cursor(dialect);
  cursor.start(head.from(first_line));
  bool after_blank = false;
  while (!cursor.done()) {
    const std::size_t line = first_line + cursor.lines();
    std::vector<std::string> cells;
    if (cursor.at_comment()) {
      cursor.take_line();
      continue;
    }
    if (cursor.take_row() == Cursor::Fault::none) {
      for (const Cell& cell : cursor.cells()) cells.emplace_back(cell.text);
    } else {
      cells.emplace_back(cursor.take_line());
    }
    if (std::ranges::all_of(cells, &std::string::empty)) {
      after_blank = true;
      continue;
    }
    Record& record = records.emplace_back(std::move(cells));
    record.text = head.lines()[line];
    record.line = line;
    record.next_line = first_line + cursor.lines();
    record.after_blank = std::exchange(after_blank, false);
  }
  return records;
}

// Spaces also stand within labels, so splitting at them must explain more, not just cut more.
bool spaces_do_better(const Reading& spaced, const Reading& rival) {
  if (spaced.width < 2 || spaced.score < rival.score) return false;
  const auto hides_cells = [](const Record& record) {
    return record.values > 0 && !record.text.contains('"') &&
           std::ranges::any_of(record.cells, is_several_numbers);
  };
  if ((rival.dialect.separator == ',' || rival.width == 1) &&
      spaced.words_per_row <= rival.words_per_row &&
      std::ranges::any_of(rival.records, hides_cells) &&
      (rival.width == 1 || spaced.rows >= rival.rows)) {
    return true;
  }
  if (rival.score == 0) return spaced.score > 0 || (rival.width == 1 && spaced.rows >= rival.rows);
  if (spaced.width == rival.width && spaced.words_per_row > rival.words_per_row) return false;
  return spaced.rows > rival.rows ||
         (spaced.rows == rival.rows && spaced.words_per_row < rival.words_per_row);
}

/// Of the records of one width.
struct Tally {
  std::size_t width = 1;
  double score = 0;
  std::size_t records = 0;
  std::size_t with_values = 0;
  std::size_t words = 0;
  std::size_t last_line = 0;
  std::optional<std::size_t> header_line;
};

std::map<std::size_t, Tally> tally_by_width(std::span<const Record> records) {
  std::map<std::size_t, Tally> tallies;
  const Record* above = nullptr;
  for (const Record& record : records) {
    Tally& tally = tallies[record.cells.size()];
    tally.width = record.cells.size();
    ++tally.records;
    if (record.values > 0) {
      // A row of values outweighs a sentence or a setting with as many numbers in it.
      const auto values = static_cast<double>(record.values);
      tally.score += values * values / static_cast<double>(record.values + record.words);
      tally.words += record.words;
      tally.last_line = record.line;
      ++tally.with_values;
      if (above != nullptr && above->values == 0 && above->cells.size() == tally.width) {
        tally.header_line = above->line;
      }
    }
    above = &record;
  }
  return tallies;
}

// An instrument may write more lines of "key, value" than rows below them.
bool are_settings_for(const Tally& above, const Tally& table) {
  constexpr std::size_t too_long_for_a_summary = 20;
  return above.width == 2 && above.words == above.with_values &&
         table.header_line > above.last_line &&
         table.with_values >= (above.header_line ? too_long_for_a_summary : 2);
}

}  // namespace

Reading read_with(const Dialect& dialect, const Head& head, std::size_t first_line) {
  Reading reading{dialect, records_of(dialect, head, first_line)};
  const std::map<std::size_t, Tally> tallies = tally_by_width(reading.records);
  Tally best;
  for (const auto& [width, tally] : tallies) {
    if (std::tie(tally.score, tally.records) >= std::tie(best.score, best.records) ||
        are_settings_for(best, tally)) {
      best = tally;
    }
  }
  reading.width = best.width;
  reading.score = best.score;
  reading.rows = best.score > 0 ? best.with_values + (best.header_line ? 1 : 0) : best.records;
  reading.words_per_row =
      static_cast<double>(best.words) / std::max(1.0, static_cast<double>(best.with_values));
  return reading;
}

Reading best_reading(const Head& head, std::size_t first_line, const ReadOptions& options) {
  if (options.separator) return read_with({*options.separator}, head, first_line);
  const auto has = [&](char c) { return head.from(first_line).contains(c); };
  const bool commas_are_decimal = options.decimal == Decimal::comma && !has('"');
  Reading best = read_with({commas_are_decimal ? ';' : ','}, head, first_line);
  const auto rank = [](const Reading& reading) {
    return std::tuple(reading.score, reading.width > 1, reading.rows);
  };
  for (const char separator : {'|', ';', '\t'}) {
    if (!has(separator)) continue;
    Reading reading = read_with({separator}, head, first_line);
    if (reading.width > 1 && rank(reading) >= rank(best)) best = std::move(reading);
  }
  if (!has(' ') && !has('\t')) return best;
  Reading spaced = read_with({white_space}, head, first_line);
  return spaces_do_better(spaced, best) ? std::move(spaced) : std::move(best);
}

}  // namespace inlier::table
