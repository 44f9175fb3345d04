#include "table/text/spans.hpp"

#include <algorithm>
#include <limits>

#include "support/text.hpp"

namespace inlier::table {
namespace {

constexpr std::size_t far = std::numeric_limits<std::size_t>::max();

// A label may be longer than any that was seen.
void widen_text_columns(std::vector<Span>& spans, const Profile& profile) {
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (profile.numeric[i]) continue;
    spans[i].begin = i == 0 ? 0 : std::min(spans[i].begin, spans[i - 1].end + 1);
    spans[i].end = i + 1 == spans.size() ? far : std::max(spans[i].end, spans[i + 1].begin - 2);
  }
}

}  // namespace

std::vector<Span> words_of(std::string_view line) {
  std::vector<Span> words;
  std::size_t position = 0;
  for (const char c : line) {
    if (continues_character(c)) continue;
    if (c != ' ' && (words.empty() || words.back().end < position)) words.push_back({position});
    ++position;
    if (c != ' ') words.back().end = position;
  }
  return words;
}

bool has_positions(std::string_view line) {
  return line.find_first_of("\t\"") == std::string_view::npos;
}

std::string_view slice(std::string_view line, Span span, bool ascii) {
  const auto byte_of = [&](std::size_t position) {
    if (ascii) return std::min(position, line.size());
    std::size_t byte = 0;
    while (byte < line.size() && (continues_character(line[byte]) || position-- > 0)) ++byte;
    return byte;
  };
  const std::size_t begin = byte_of(span.begin);
  return line.substr(begin, byte_of(span.end) - begin);
}

std::vector<Span> aligned_spans(const Reading& reading, const Profile& profile,
                                std::size_t first_line) {
  std::vector<Span> spans = reading.spans;
  if (!spans.empty()) {
    widen_text_columns(spans, profile);
    return spans;
  }
  spans.assign(profile.width(), {far, 0});
  for (const Record& record : reading.records) {
    if (record.line < first_line || record.cells.size() != spans.size()) continue;
    if (record.values == 0 && record.line != first_line) continue;
    if (!has_positions(record.text)) return {};
    std::size_t byte = 0;
    std::size_t position = 0;
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const std::size_t start = record.text.find(record.cells[i], byte);
      const std::size_t begin = position + character_count(record.text.substr(byte, start - byte));
      position = begin + character_count(record.cells[i]);
      byte = start + record.cells[i].size();
      spans[i] = {std::min(spans[i].begin, begin), std::max(spans[i].end, position)};
    }
  }
  const auto touch = [](const Span& left, const Span& right) { return left.end >= right.begin; };
  if (spans.size() < 2 || spans[0].end == 0 || spans[1].begin < 2 ||
      std::ranges::adjacent_find(spans, touch) != spans.end()) {
    return {};
  }
  widen_text_columns(spans, profile);
  return spans;
}

std::optional<std::vector<Cell>> cells_by_position(std::string_view line,
                                                   std::span<const Span> spans,
                                                   const Profile& profile) {
  // A line that stops short of a last column of numbers may have been cut.
  if (spans.empty() || !has_positions(line) ||
      (profile.numeric.back() && character_count(line) <= spans.back().begin)) {
    return std::nullopt;
  }
  std::vector<Span> found(spans.size());
  std::size_t column = 0;
  for (const Span& word : words_of(line)) {
    while (column < spans.size() && spans[column].end <= word.begin) ++column;
    if (column == spans.size() || word.end <= spans[column].begin) return std::nullopt;
    if (column + 1 < spans.size() && word.end > spans[column + 1].begin) return std::nullopt;
    const bool is_first = found[column].end == 0;
    if (!is_first && profile.numeric[column]) return std::nullopt;
    found[column] = {is_first ? word.begin : found[column].begin, word.end};
  }
  std::vector<Cell> cells;
  const bool ascii = is_ascii(line);
  for (const Span& span : found) cells.push_back({slice(line, span, ascii)});
  // Words among the numbers, with no number, are a remark.
  bool is_remark = false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Kind kind = profile.numeric[i] ? kind_of(cells[i].text) : Kind::empty;
    if (kind == Kind::value) return cells;
    is_remark = is_remark || kind == Kind::word;
  }
  return is_remark || trimmed(line).empty() || is_rule(line) ? std::nullopt : std::optional(cells);
}

}  // namespace inlier::table
