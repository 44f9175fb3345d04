// IPAC tables: keywords after backslashes, then names, types, units and nulls between bars.
#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "table/formats/standards.hpp"

namespace inlier::table {
namespace {

std::vector<Span> between_bars(std::string_view line) {
  std::vector<Span> spans;
  std::size_t position = 0;
  for (const char c : line) {
    if (c == '|' && !spans.empty()) spans.back().end = position;
    if (c == '|') spans.push_back({position + 1});
    position += continues_character(c) ? 0 : 1;
  }
  spans.pop_back();
  return spans;
}

// Older tables fill the header's cells with dashes.
std::string without_dashes(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("- ");
  if (first == std::string_view::npos) return "";
  return std::string(cell.substr(first, cell.find_last_not_of("- ") + 1 - first));
}

bool starts_with_a_type(std::string_view line) {
  constexpr std::array<std::string_view, 6> types = {"char",  "int",    "long",
                                                     "float", "double", "real"};
  return std::ranges::contains(types, without_dashes(line.substr(1, line.find('|', 1) - 1)));
}

}  // namespace

std::optional<Layout> ipac_layout(const Head& head) {
  const std::span<const std::string_view> lines = head.lines();
  const auto is_keyword = [](auto line) { return line.starts_with('\\') || trimmed(line).empty(); };
  const auto has_bars = [](auto line) { return line.starts_with('|') && line.size() > 2; };
  const auto top = std::ranges::find_if_not(lines, is_keyword);
  const auto end = std::find_if_not(top, lines.end(), has_bars);
  const auto first_row = std::find_if_not(end, lines.end(), is_keyword);
  // In a Markdown table the rows have bars too.
  const bool has_rows = first_row != lines.end() && first_row->starts_with(' ');
  if (top == end || end - top > 4 || !trimmed(*top).ends_with('|') ||
      (!has_rows && (end - top == 1 || !starts_with_a_type(top[1])))) {
    return std::nullopt;
  }
  Layout layout{.style = Layout::Style::fixed_spaced,
                .first_line = static_cast<std::size_t>(end - lines.begin()),
                .spans = between_bars(*top)};
  check_column_count(layout.spans.size(), head.source());
  std::array<std::vector<std::string>, 4> rows;
  for (auto line = top; line != end; ++line) {
    const bool ascii = is_ascii(*line);
    for (const Span& span : layout.spans) {
      rows.at(static_cast<std::size_t>(line - top))
          .emplace_back(trimmed(slice(*line, span, ascii)));
    }
  }
  for (std::vector<std::string>& row : rows) row.resize(layout.spans.size());
  const auto& [names, types, units, nulls] = rows;
  for (std::size_t i = 0; i < names.size(); ++i) {
    layout.heading.fields.push_back({without_dashes(names[i]), without_dashes(units[i]), nulls[i]});
  }
  layout.heading.origin = {.format = "IPAC",
                           .header_line = static_cast<std::size_t>(top - lines.begin()) + 1};
  return layout;
}

}  // namespace inlier::table
