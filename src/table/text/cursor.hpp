// Splits delimited text into rows of cells.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace inlier::table {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char white_space = ' ';

struct Dialect {
  /// With `white_space`: the single spaces that are within a cell.
  enum class Inner : std::uint8_t { none, before_a_time, all };

  char separator = ',';
  Inner inner_spaces = Inner::none;
  bool has_remarks = true;  ///< A row may end in "# a remark".

  [[nodiscard]] bool spaced() const { return separator == white_space; }
};

bool is_comment(std::string_view line);

struct Cell {
  std::string_view text;  ///< Trimmed and unquoted.
  double number = 0;
  bool is_number = false;  ///< If false it may still be one, but has not been parsed.
  bool wanted = false;
};

class Cursor {
 public:
  enum class Fault : std::uint8_t { none, stray_quote, unclosed_quote, quote_open_at_end };

  explicit Cursor(const Dialect& dialect);

  /// Plain numbers in this column are parsed as they are passed.
  void want_numbers(std::size_t column);
  /// `text` ends with LF, and has CR only before LF.
  void start(std::string_view text);

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  /// How many have been passed since `start`.
  [[nodiscard]] std::size_t lines() const { return lines_; }
  [[nodiscard]] bool at_comment() const {
    return (*at_ == '#' || *at_ == ' ' || *at_ == '\t') && is_comment(rest());
  }

  std::string_view take_line();
  /// A quoted cell may span lines, which are joined by spaces. After a fault it has not moved.
  Fault take_row();
  /// They last until the next row is taken. Past the limit on columns they are only counted.
  [[nodiscard]] std::span<const Cell> cells() const {
    return std::span(cells_).first(std::min(count_, cells_.size()));
  }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  enum Class : std::uint8_t { padding = 1, ends_cell = 2, needs_a_look = 4 };

  [[nodiscard]] bool is(Class kind, char c) const {
    return (classes_[static_cast<unsigned char>(c)] & kind) != 0;
  }
  Cell& spare_cell();
  [[nodiscard]] const char* end_of_word(const char* at) const;
  const char* take_plain(const char* at, Cell& cell) const;
  const char* take_quoted(const char* at, Cell& cell);

  Dialect dialect_;
  std::array<std::uint8_t, 256> classes_{};
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::size_t lines_ = 0;
  std::size_t inner_lines_ = 0;
  Fault fault_ = Fault::none;
  std::vector<Cell> cells_;
  std::size_t count_ = 0;
  std::deque<std::string> unquoted_;
};

/// The cells of one line; nothing if its quotes are wrong.
std::optional<std::vector<std::string>> split(std::string_view line, const Dialect& dialect);

}  // namespace inlier::table
