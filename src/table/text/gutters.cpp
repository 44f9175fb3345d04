#include "table/text/gutters.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "table/text/spans.hpp"

namespace inlier::table {
namespace {

/// Positions that some line fills, between two gutters.
struct Strip {
  Span span;
  bool named = false;
  bool has_values = false;
  bool has_words = false;

  [[nodiscard]] bool is_whole() const { return named && (has_values || has_words); }
  [[nodiscard]] bool is_numeric() const { return has_values && !has_words; }
};

std::string_view cell_in(const Record& record, Span span) {
  return trimmed(slice(record.text, span, is_ascii(record.text)));
}

std::vector<Strip> strips_of(const Record& header, std::span<const Record* const> rows) {
  std::string filled;
  const auto fill = [&](const Record& record) {
    for (const Span& word : words_of(record.text)) {
      filled.resize(std::max(filled.size(), word.end), ' ');
      filled.replace(word.begin, word.end - word.begin, word.end - word.begin, 'x');
    }
  };
  fill(header);
  for (const Record* row : rows) fill(*row);
  std::vector<Strip> strips;
  for (const Span& span : words_of(filled)) {
    Strip& strip = strips.emplace_back(Strip{span, !cell_in(header, span).empty()});
    for (const Record* row : rows) {
      const Kind kind = kind_of(cell_in(*row, span));
      strip.has_values = strip.has_values || kind == Kind::value;
      strip.has_words = strip.has_words || kind == Kind::word;
    }
  }
  return strips;
}

// One space apart, a strip with no name or no cells is part of its neighbour, as in "NGC 253".
std::vector<Strip> joined(std::span<const Strip> strips) {
  std::vector<Strip> columns;
  for (const Strip& strip : strips) {
    Strip* last = columns.empty() ? nullptr : &columns.back();
    const bool is_part = last != nullptr && last->span.end + 1 == strip.span.begin &&
                         !(last->is_whole() && strip.is_whole()) &&
                         !(last->is_numeric() && (strip.has_values || strip.has_words));
    if (!is_part) {
      columns.push_back(strip);
      continue;
    }
    *last = {{last->span.begin, strip.span.end},
             last->named || strip.named,
             last->has_values || strip.has_values,
             last->has_words || strip.has_words};
  }
  return columns;
}

}  // namespace

std::optional<Reading> read_by_gutters(const Reading& spaced) {
  constexpr std::size_t longest_aligned_line = 4096;
  const Record* header = nullptr;
  std::vector<const Record*> rows;
  for (const Record& record : spaced.records) {
    if (!has_positions(record.text) || record.text.size() > longest_aligned_line) return {};
    if (record.values > 0 && header != nullptr) {
      rows.push_back(&record);
    } else if (rows.empty() && record.values == 0 && !is_rule(record.text)) {
      header = &record;
    }
  }
  if (rows.empty()) return std::nullopt;
  const std::vector<Strip> columns = joined(strips_of(*header, rows));
  // The first may be an index, which has no name.
  if (columns.size() < 2 || std::ranges::none_of(columns, &Strip::has_words) ||
      !std::ranges::all_of(std::span(columns).subspan(1), &Strip::is_whole)) {
    return std::nullopt;
  }
  Reading reading{.dialect = {white_space, Dialect::Inner::all}, .width = columns.size()};
  for (const Strip& column : columns) reading.spans.push_back(column.span);
  rows.insert(rows.begin(), header);
  for (const Record* row : rows) {
    std::vector<std::string> cells;
    for (const Span& span : reading.spans) cells.emplace_back(cell_in(*row, span));
    if (std::ranges::any_of(cells, is_several_numbers)) return std::nullopt;
    Record& record = reading.records.emplace_back(std::move(cells));
    record.text = row->text;
    record.line = row->line;
    record.next_line = row->next_line;
  }
  return reading;
}

}  // namespace inlier::table
