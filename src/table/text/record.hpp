// A row of the head or the footer, with what kind of thing each cell holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace inlier::table {

enum class Kind : std::uint8_t { empty, missing, value, word };

/// A value is a number in any spelling, a date or a time.
Kind kind_of(std::string_view cell);

/// Dashes and the like, drawn across the table.
bool is_rule(std::string_view line);

/// "1 103" may be one number, but where spaces could part cells it is two.
bool is_several_numbers(std::string_view cell);

struct Record {
  Record() = default;
  explicit Record(std::vector<std::string> texts);

  std::vector<std::string> cells;
  std::vector<Kind> kinds;
  std::size_t values = 0;
  std::size_t words = 0;
  std::size_t filled = 0;

  std::string_view text;  ///< Its first line.
  std::size_t line = 0;   ///< From 0.
  std::size_t next_line = 0;
  bool after_blank = false;

  /// It has that many cells, or more that are empty.
  [[nodiscard]] bool fits(std::size_t width) const;
};

/// How many values it has, if they are whole numbers that count up by one; else 0.
std::size_t counts_up(const Record& record);

/// What the columns hold in most rows.
struct Profile {
  std::vector<bool> numeric;   ///< Values, rather than words.
  std::size_t first_live = 0;  ///< The first that holds anything.
  std::size_t last_live = 0;

  [[nodiscard]] std::size_t width() const { return numeric.size(); }
  [[nodiscard]] std::size_t numeric_columns() const {
    return static_cast<std::size_t>(std::ranges::count(numeric, true));
  }
  /// It is empty, as are all the columns on one side of it.
  [[nodiscard]] bool is_margin(std::size_t column) const {
    return column < first_live || column > last_live;
  }
  /// The cells of that kind in the numeric columns.
  [[nodiscard]] std::size_t count(const Record& record, Kind kind) const;
  /// One cell is filled, where a spreadsheet has a title or a remark.
  [[nodiscard]] bool is_padded(const Record& record) const;
};

Profile profile_of(std::span<const Record> records, std::size_t width);

}  // namespace inlier::table
