#include "table/text/cursor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/dates.hpp"
#include "table/leading_number.hpp"
#include "table/limits.hpp"
#include "table/text/blocks.hpp"

namespace inlier::table {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string unescaped(std::string_view quoted) {
  std::string text;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    if (quoted[i] != '\r') text += quoted[i] == '\n' ? ' ' : quoted[i];
    if (quoted[i] == '"') ++i;
  }
  return text;
}

}  // namespace

bool is_comment(std::string_view line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  // A spreadsheet's error values are cells; taking them for comments would drop their rows.
  constexpr std::array<std::string_view, 9> errors = {
      "#SPILL!", "#CALC!", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](auto error) { return line.starts_with(error); });
}

Cursor::Cursor(const Dialect& dialect) : dialect_(dialect) {
  const auto of = [&](char c) -> std::uint8_t& { return classes_[static_cast<unsigned char>(c)]; };
  of(' ') = of('\t') = padding;
  of('\r') = padding | ends_cell;
  of('\n') = ends_cell;
  if (!dialect.spaced()) {
    if (dialect.has_remarks) of('#') = needs_a_look;
    of(dialect.separator) = ends_cell;
    return;
  }
  of('\t') |= ends_cell;
  of(' ') |= dialect.inner_spaces == Dialect::Inner::all ? needs_a_look : ends_cell;
}

void Cursor::want_numbers(std::size_t column) {
  if (cells_.size() <= column) cells_.resize(column + 1);
  cells_[column].wanted = true;
}

void Cursor::start(std::string_view text) {
  at_ = text.data();
  end_ = at_ + text.size();
  lines_ = 0;
}

std::string_view Cursor::take_line() {
  const std::string_view line = first_line(rest());
  at_ = std::find(at_ + line.size(), end_, '\n') + 1;
  ++lines_;
  return line;
}

Cell& Cursor::spare_cell() {
  return cells_.size() > most_columns ? cells_.back() : cells_.emplace_back();
}

inline const char* Cursor::end_of_word(const char* at) const {
  // Eight bytes at a time, to the separator or to one below '$', as all the other classes are.
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto below = [](std::uint64_t bytes, unsigned limit) {
    return (bytes - ones * limit) & ~bytes & ones << 7U;
  };
  const std::uint64_t separators = ones * static_cast<unsigned char>(dialect_.separator);
  for (std::uint64_t bytes = 0; std::endian::native == std::endian::little && end_ - at >= 8;
       at += 8) {
    std::memcpy(&bytes, at, sizeof bytes);
    if (const std::uint64_t found = below(bytes, '$') | below(bytes ^ separators, 1)) {
      at += std::countr_zero(found) / 8;
      break;
    }
  }
  while (!is(static_cast<Class>(ends_cell | needs_a_look), *at)) ++at;
  return at;
}

inline const char* Cursor::take_plain(const char* at, Cell& cell) const {
  const char* stop = end_of_word(at);
  for (; is(needs_a_look, *stop); stop = end_of_word(stop + 1)) {
    if (*stop == ' ' && (is(padding, stop[1]) || stop[1] == '\n')) break;
    // "3.5 # checked" is 3.5, while "Star #3" is a label.
    if (*stop == '#' && stop > at && is_blank(stop[-1]) && parse_number(trimmed({at, stop}))) {
      cell.text = trimmed({at, stop});
      return std::find(stop, end_, '\n');
    }
  }
  if (dialect_.inner_spaces == Dialect::Inner::before_a_time && *stop == ' ') {
    const char* further = end_of_word(stop + 1);
    if (parse_time({stop + 1, further}) && parse_date({at, further}).any()) stop = further;
  }
  cell.text = {at, stop};
  const auto is_solid = [](char c) { return c > ' ' && c < '\x7F'; };
  if (stop > at && !(is_solid(*at) && is_solid(stop[-1]))) cell.text = trimmed(cell.text);
  return stop;
}

const char* Cursor::take_quoted(const char* at, Cell& cell) {
  bool is_verbatim = true;
  const char* stop = at + 1;
  for (; stop != end_ && (*stop != '"' || stop[1] == '"'); ++stop) {
    if (*stop != '"' && *stop != '\n') continue;
    is_verbatim = false;
    if (*stop == '"') {
      ++stop;
    } else if (++inner_lines_ == most_lines_in_a_row || stop - at_ > std::ptrdiff_t{longest_line}) {
      fault_ = Fault::unclosed_quote;
      return nullptr;
    }
  }
  if (stop == end_) {
    fault_ = Fault::quote_open_at_end;
    return nullptr;
  }
  const std::string_view inside(at + 1, stop++);
  cell.text = trimmed(is_verbatim ? inside : unquoted_.emplace_back(unescaped(inside)));
  if (dialect_.spaced()) return stop;
  while (is(padding, *stop)) ++stop;
  fault_ = Fault::stray_quote;
  return is(ends_cell, *stop) ? stop : nullptr;
}

Cursor::Fault Cursor::take_row() {
  if (!unquoted_.empty()) unquoted_.clear();
  inner_lines_ = 0;
  const bool spaced = dialect_.spaced();
  const char separator = dialect_.separator;
  const char* const end = end_;
  const char* at = at_;
  std::size_t count = 0;
  while (true) {
    while (is(padding, *at)) ++at;
    if (spaced && (*at == '\n' || (*at == '#' && dialect_.has_remarks && is_comment({at, end})))) {
      break;
    }
    Cell& cell = count < cells_.size() ? cells_[count] : spare_cell();
    const std::size_t length = cell.wanted ? leading_number({at, end}, cell.number) : 0;
    cell.is_number = length > 0 && is(ends_cell, at[length]);
    if (cell.is_number) {
      cell.text = {at, length};
      at += length;
    } else {
      at = *at == '"' ? take_quoted(at, cell) : take_plain(at, cell);
    }
    if (at == nullptr) {
      count_ = count;
      return fault_;
    }
    ++count;
    if (spaced) continue;
    if (*at != separator) break;
    ++at;
  }
  while (*at != '\n') ++at;
  at_ = at + 1;
  count_ = count;
  lines_ += 1 + inner_lines_;
  return Fault::none;
}

std::optional<std::vector<std::string>> split(std::string_view line, const Dialect& dialect) {
  const std::string text = std::string(line) + '\n';
  Cursor cursor(dialect);
  cursor.start(text);
  if (cursor.take_row() != Cursor::Fault::none) return std::nullopt;
  std::vector<std::string> cells;
  for (const Cell& cell : cursor.cells()) cells.emplace_back(cell.text);
  return cells;
}

}  // namespace inlier::table
