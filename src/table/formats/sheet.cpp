#include "table/formats/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/assembly.hpp"
#include "table/dates.hpp"
#include "table/decoding.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

using Style = Workbook::Style;

constexpr std::size_t rows_in_a_sheet = std::size_t{1} << 20;

// From 1, for a reference such as AB12; 0 if it has no letters.
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char c : reference.substr(0, 3)) {
    if (c >= 'A' && c <= 'Z') column = 26 * column + static_cast<std::size_t>(c - 'A' + 1);
  }
  return column;
}

// Excel counts a 29 February 1900 that never was, and keeps milliseconds.
std::string date_text(double serial, Style style, bool from_1904) {
  constexpr double milliseconds = 86'400'000;
  const bool is_time = style == Style::time && serial < 1;
  double origin = serial < 60 ? -25'568 : -25'569;
  if (from_1904) origin = -24'107;
  const double days = std::round((serial + (is_time ? 0 : origin)) * milliseconds) / milliseconds;
  return days_label(days, is_time ? Column::Type::time : Column::Type::date);
}

std::string as_csv(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  if (text.find_first_of(",\"") == std::string::npos &&
      (!text.contains('#') || text.starts_with("# "))) {
    return text;
  }
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

class SheetReader {
 public:
  SheetReader(const Workbook& book, const Zip& archive) : book_(book), archive_(archive) {}

  void open(const Element& element) {
    const std::string_view name = element.name;
    target_ = name == "v" || (name == "t" && !in_guide_) ? &value_ : nullptr;
    if (name == "c") {
      column_ = std::max(column_ + 1, column_of(element["r"]));
      type_ = element["t"];
      const std::size_t style = parse_count(element["s"]).value_or(0);
      style_ = style < book_.styles.size() ? book_.styles[style] : Style::number;
      value_.clear();
      formula_.clear();
    } else if (name == "f") {
      formula_ = "=";
      target_ = &formula_;
    } else if (name == "row") {
      row_ = std::max(row_ + 1, parse_count(element["r"]).value_or(0));
      if (row_ > rows_in_a_sheet) fail("a sheet has no such row");
      column_ = 0;
    } else if (name == "rPh") {
      in_guide_ = true;
    }
  }

  void text(std::string_view piece) {
    if (target_ != nullptr) append_text(*target_, piece, archive_.source());
  }

  void close(std::string_view name) {
    target_ = nullptr;
    if (name == "c") add_cell();
    if (name == "rPh") in_guide_ = false;
  }

  // Every line gets as many cells as the widest has.
  SheetText finish() && {
    check_expansion(archive_.size(), lines_.size() * width_, archive_.source());
    SheetText sheet;
    std::size_t begin = 0;
    for (const Line& line : lines_) {
      const std::size_t end = std::max(begin, line.end);
      sheet.csv.append(cells_, begin, end - begin);
      if (line.cells > 0) sheet.csv.append(width_ - line.cells, ',');
      sheet.csv += '\n';
      sheet.rows_with_numbers += line.has_number ? 1 : 0;
      begin = end;
    }
    return sheet;
  }

 private:
  struct Line {
    std::size_t end = 0;  ///< In `cells_`.
    std::size_t cells = 0;
    bool has_number = false;
  };

  [[noreturn]] void fail(std::string_view why) const {
    throw Error(fmt::format("{} is damaged at row {}: {}", archive_.source(), row_, why));
  }

  // A formula that was saved without its value stays a word, and is not taken for missing.
  [[nodiscard]] std::string cell_text() const {
    if (value_.empty()) return type_ == "str" ? "" : as_csv(formula_);
    if (type_ == "s") {
      const std::size_t index = parse_count(value_).value_or(book_.strings.size());
      if (index >= book_.strings.size()) fail("a cell's text is not in the workbook");
      return as_csv(book_.strings[index]);
    }
    if (type_ == "b") return value_ == "0" ? "FALSE" : "TRUE";
    const auto number = type_.empty() || type_ == "n" ? parse_number(value_) : std::nullopt;
    if (!number) return as_csv(value_);
    if (style_ != Style::number && *number >= 0) {
      return date_text(*number, style_, book_.counts_from_1904);
    }
    // Its point is known to mark decimals.
    return may_group_thousands(value_) ? value_ + '0' : value_;
  }

  void add_cell() {
    const std::string text = cell_text();
    if (trimmed(text).empty()) return;
    if (row_ == 0) fail("a cell is outside any row");
    check_column_count(column_, archive_.source());
    lines_.resize(row_);
    Line& line = lines_.back();
    if (column_ <= line.cells) fail("its cells are out of order");
    cells_.append(column_ - std::max<std::size_t>(line.cells, 1), ',').append(text);
    check_expansion(archive_.size(), cells_.size(), archive_.source());
    line = {cells_.size(), column_, line.has_number || type_.empty() || type_ == "n"};
    width_ = std::max(width_, column_);
  }

  const Workbook& book_;
  const Zip& archive_;
  std::string cells_;
  std::vector<Line> lines_;
  std::size_t width_ = 0;

  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::string type_;
  Style style_ = Style::number;
  std::string value_;
  std::string formula_;
  std::string* target_ = nullptr;
  bool in_guide_ = false;
};

}  // namespace

SheetText text_of(const Workbook::Sheet& sheet, const Workbook& book, Zip& archive) {
  SheetReader reader(book, archive);
  Input input = archive.open(sheet.member);
  read_xml(input, {std::bind_front(&SheetReader::open, &reader),
                   std::bind_front(&SheetReader::close, &reader),
                   std::bind_front(&SheetReader::text, &reader)});
  return std::move(reader).finish();
}

}  // namespace inlier::table
