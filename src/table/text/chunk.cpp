#include "table/text/chunk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "table/text/footer.hpp"

namespace inlier::table {
namespace {

using Style = Layout::Style;

bool are_empty(std::span<const Cell> cells) {
  return std::ranges::all_of(cells, &std::string_view::empty, &Cell::text);
}

}  // namespace

Chunk::Chunk(const Layout& layout, Assembly& assembly)
    : layout_(layout), width_(assembly.size()), fewest_cells_(width_), cursor_(layout.dialect) {
  while (fewest_cells_ > 1 && layout.heading.fields[fewest_cells_ - 1].spare) --fewest_cells_;
  for (std::size_t column = 0; column < width_; ++column) {
    if (assembly.builder(column) == nullptr) continue;
    held_.push_back({column, assembly.builder(column)->another()});
    cursor_.want_numbers(column);
  }
}

inline void Chunk::add_row(std::span<const Cell> cells, std::size_t line) {
  for (Held& held : held_) {
    const Cell& cell = cells[held.column];
    if (cell.is_number) {
      held.cells.add(cell.number, cell.text);
    } else {
      held.cells.add(cell.text);
    }
  }
  std::vector<Run>& runs = result_.runs;
  if (runs.empty() || runs.back().line + runs.back().rows != line) runs.push_back({line});
  ++runs.back().rows;
}

// For cells of which no held one is a plain number.
bool Chunk::is_row(std::span<const Cell> cells, std::string_view text, std::size_t line) {
  if (are_empty(cells)) {
    return (width_ == 1 || layout_.style == Style::declared) && !trimmed(first_line(text)).empty();
  }
  for (const std::vector<std::string>& header : layout_.header_rows) {
    if (!std::ranges::equal(cells, header, {}, &Cell::text)) continue;
    if (&header == layout_.header_rows.data()) result_.repeated_headers.add(line);
    return false;
  }
  return true;
}

// Among rows that are lined up, one may have been typed with single spaces.
bool Chunk::take_narrow(std::string_view text, std::size_t line) {
  const auto words = split(text, {white_space});
  const bool is_a_label = !layout_.spans.empty() && character_count(text) <= layout_.spans[0].end;
  if (!words || words->size() != width_ || is_a_label) return false;
  cells_.clear();
  for (const std::string& word : *words) cells_.push_back({word});
  add_row(cells_, line);
  return true;
}

void Chunk::take_uneven(std::string_view text, std::size_t line) {
  const std::span<const Cell> cells = cursor_.cells();
  if (are_empty(cells) || !is_row(cells, text, line) || is_rule(text)) return;
  if (cells.size() > width_ ? are_empty(cells.subspan(width_)) : cells.size() >= fewest_cells_) {
    cells_.assign(cells.begin(), cells.end());
    cells_.resize(width_);
    add_row(cells_, line);
  } else if (const auto placed = cells_by_position(text, layout_.spans, layout_.profile)) {
    add_row(*placed, line);
  } else if (layout_.dialect.inner_spaces != Dialect::Inner::all || !take_narrow(text, line)) {
    const bool is_cut = block.unterminated && cursor_.done() && cells.size() < width_;
    result_.fault =
        fmt::format(": {} where the table has {}: {}. {}", counted(cursor_.count(), "cell"),
                    counted(fewest_cells_, "column"), in_quotes(text),
                    is_cut ? "The file seems to be cut short."
                           : "Write NA for a missing value, and start a remark with #.");
  }
}

inline void Chunk::take_delimited(std::size_t line) {
  const std::string_view text = cursor_.rest();
  const Cursor::Fault fault = cursor_.take_row();
  if (cursor_.lines() > line + 1 &&
      looks_like_a_row(first_line(text.substr(text.find('\n') + 1)))) {
    result_.joined_rows.add(line);
  }
  if (fault == Cursor::Fault::quote_open_at_end && !block.last) {
    result_.unfinished = text;
  } else if (fault == Cursor::Fault::stray_quote) {
    result_.fault =
        fmt::format(", column {}: a quote does not enclose the whole cell", cursor_.count() + 1);
  } else if (fault != Cursor::Fault::none) {
    result_.fault = ": a quoted cell is never closed";
  } else if (cursor_.count() != width_) {
    take_uneven(first_line(text), line);
  } else if (const auto cells = cursor_.cells();
             cells[held_.back().column].is_number || is_row(cells, text, line)) {
    add_row(cells, line);
  }
}

void Chunk::take_fixed(std::size_t line) {
  const std::string_view text = cursor_.take_line();
  if (trimmed(text).empty() || text.starts_with("==========") ||
      (text.starts_with("----------") && !text.contains(' '))) {
    return;
  }
  const bool ascii = is_ascii(text) || !is_utf8(text);
  const bool may_be_cut = block.unterminated && cursor_.done();
  cells_.resize(width_);
  for (std::size_t i = 0; i < width_; ++i) {
    const Span span = layout_.spans[i];
    const std::string_view cell = slice(text, span, ascii);
    if (may_be_cut && i + 1 < width_ && !cell.empty() && cell.size() < span.end - span.begin) {
      result_.fault = ": the last row ends within a cell. The file seems to be cut short.";
      return;
    }
    if (layout_.style == Style::fixed_spaced &&
        !(trimmed(slice(text, {span.begin - 1, span.begin}, ascii)).empty() &&
          trimmed(slice(text, {span.end, span.end + 1}, ascii)).empty())) {
      result_.fault = fmt::format(", column {}: the cell is not within the header's bars", i + 1);
      return;
    }
    cells_[i] = {trimmed(cell)};
  }
  add_row(cells_, line);
}

void Chunk::take_placed(std::size_t line) {
  const auto placed = cells_by_position(first_line(cursor_.rest()), layout_.spans, layout_.profile);
  if (!placed) {
    take_delimited(line);
    return;
  }
  cursor_.take_line();
  add_row(*placed, line);
}

bool Chunk::looks_like_a_row(std::string_view line) const {
  std::string unquoted(line);
  if (std::ranges::count(line, '"') % 2 == 1) std::erase(unquoted, '"');
  const auto cells = split(unquoted, layout_.dialect);
  if (!cells || cells->size() < fewest_cells_) return false;
  const Record record(*cells);
  return record.fits(std::min(width_, cells->size())) && record.values > 0 &&
         layout_.profile.count(record, Kind::word) == 0;
}

// A row whose first cell is a label such as #3 cannot be told from one commented out on purpose.
void Chunk::pass_comment(std::size_t line) {
  if (looks_like_a_row(trimmed(cursor_.take_line()).substr(1))) result_.commented_rows.add(line);
}

void Chunk::pass_footer(std::string_view text) {
  cursor_.start(text);
  while (!cursor_.done()) {
    const std::size_t line = result_.lines + cursor_.lines();
    const std::string_view remark = cursor_.take_line();
    if (remark.find_first_not_of(" \t,;|") == std::string_view::npos || is_rule(remark)) continue;
    if (result_.footer.count == 0) result_.footer_text = remark;
    result_.footer.add(line);
  }
}

void Chunk::parse() {
  result_ = {};
  for (Held& held : held_) held.cells.clear();
  unify_line_ends(block.text);
  std::string_view text = block.text;
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    result_.has_nul = true;
    text = text.substr(0, last_line_end(text, nul));
  }
  const bool has_footer = block.last && layout_.style == Style::informal && !result_.has_nul;
  const std::size_t end = has_footer ? footer_start(text, layout_) : text.size();
  const bool is_fixed = layout_.style == Style::fixed || layout_.style == Style::fixed_spaced;
  cursor_.start(text.substr(0, end));
  while (!cursor_.done()) {
    const std::size_t line = cursor_.lines();
    if (is_fixed) {
      take_fixed(line);
    } else if (cursor_.at_comment()) {
      pass_comment(line);
    } else if (layout_.always_by_position) {
      take_placed(line);
    } else {
      take_delimited(line);
    }
    if (!result_.fault.empty() || !result_.unfinished.empty()) {
      result_.lines = line;
      return;
    }
  }
  result_.lines = cursor_.lines();
  pass_footer(text.substr(end));
}

void Chunk::hand_over(Assembly& assembly) {
  for (Held& held : held_) assembly.builder(held.column)->append(held.cells);
}

}  // namespace inlier::table
