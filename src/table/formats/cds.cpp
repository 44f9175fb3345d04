// The byte-by-byte descriptions of CDS catalogues and of the AAS journals' machine-readable tables.
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/formats/standards.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

bool starts_description(std::string_view line) {
  constexpr std::string_view title = "byte-by-byte description";
  return lower_case(line.substr(0, title.size())) == title;
}

bool is_long_rule(std::string_view line) {
  return line.size() >= 20 && trimmed(line).find_first_not_of("-=") == std::string_view::npos &&
         (line.front() == '-' || line.front() == '=');
}

// "9- 12", "9-12" or "41", counting from 1.
std::optional<Span> take_bytes(std::string_view& line) {
  const std::size_t end = std::min(line.size(), line.find_first_not_of("0123456789- "));
  const std::string_view range = line.substr(0, end);
  const std::size_t dash = range.find('-');
  const auto first = parse_count(trimmed(range.substr(0, dash)));
  const auto last =
      dash == std::string_view::npos ? first : parse_count(trimmed(range.substr(dash + 1)));
  line.remove_prefix(end);
  if (!first || !last || *first == 0 || *last < *first || *last > longest_line) return std::nullopt;
  return Span{*first - 1, *last};
}

// An explanation starts with an optional * and range, and then "?=-99" if that marks no value.
std::string null_in(std::string_view explanation) {
  if (explanation.starts_with('*')) explanation.remove_prefix(1);
  if (explanation.starts_with('[') || explanation.starts_with(']')) {
    const std::size_t end = explanation.find_first_of("[]", 1);
    explanation = end == std::string_view::npos ? "" : trimmed(explanation.substr(end + 1));
  }
  if (!explanation.starts_with("?=")) return "";
  explanation.remove_prefix(2);
  return std::string(explanation.substr(0, explanation.find(' ')));
}

// Other lines go on with the explanation above them, and are indented far more.
void add_column(std::string_view line, Layout& layout) {
  constexpr std::size_t deepest_indent = 12;
  if (line.find_first_not_of(' ') > deepest_indent) return;
  const std::optional<Span> span = take_bytes(line);
  const std::string_view format = take_word(line);
  if (!span || format.size() < 2 || !is_digit(format[1]) ||
      !std::string_view("AIFED").contains(format.front())) {
    return;
  }
  const std::string_view unit = take_word(line);
  const std::string_view label = take_word(line);
  layout.spans.push_back(*span);
  layout.heading.fields.push_back({std::string(is_placeholder(label) ? "" : label),
                                   std::string(is_placeholder(unit) ? "" : unit), null_in(line)});
}

Layout described_at(const Head& head, std::size_t title) {
  const std::span<const std::string_view> lines = head.lines();
  Layout layout{.style = Layout::Style::fixed};
  layout.heading.origin.format = "CDS";
  for (const std::string_view line : lines.subspan(title + 1)) {
    if (is_long_rule(line) && !layout.spans.empty()) return layout;
    add_column(line, layout);
  }
  throw Error(head.place(title) + ": this description of the columns is damaged or cut short");
}

}  // namespace

std::optional<Layout> cds_layout(const Head& head) {
  const std::span<const std::string_view> lines = head.lines();
  const auto title = std::ranges::find_if(lines, starts_description);
  if (title == lines.end()) return std::nullopt;
  Layout layout = described_at(head, static_cast<std::size_t>(title - lines.begin()));
  // A rule may also close the rows.
  bool has_rows = false;
  for (layout.first_line = lines.size(); layout.first_line > 0; --layout.first_line) {
    const std::string_view line = lines[layout.first_line - 1];
    if (is_long_rule(line) && has_rows) break;
    has_rows = has_rows || !(is_long_rule(line) || trimmed(line).empty());
  }
  if (layout.first_line <=
          static_cast<std::size_t>(title - lines.begin()) + 3 + layout.spans.size() ||
      lines[layout.first_line].starts_with("(End)") ||
      lines[layout.first_line].starts_with("Note")) {
    throw Error(head.source() +
                " describes columns but has no rows. If they are in another file, give that one, "
                "and keep this beside it under the name ReadMe.");
  }
  return layout;
}

std::optional<Layout> cds_layout(const Head& read_me, std::string_view file_name) {
  const std::span<const std::string_view> lines = read_me.lines();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!starts_description(lines[i])) continue;
    std::string names(lines[i].substr(std::min(lines[i].size() - 1, lines[i].find(':')) + 1));
    std::ranges::replace(names, ',', ' ');
    for (std::string_view rest = trimmed(names); !rest.empty();) {
      const std::string pattern(take_word(rest));
      if (fnmatch(pattern.c_str(), std::string(file_name).c_str(), 0) != 0) continue;
      Layout layout = described_at(read_me, i);
      layout.heading.origin.format = "CDS, described in ReadMe";
      return layout;
    }
  }
  return std::nullopt;
}

}  // namespace inlier::table
