// Enhanced CSV: a YAML header in comments, then names and rows (Astropy's APE 6).
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/formats/standards.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

void read_yaml(const std::string& text, Layout& layout, const Head& head) {
  if (text.size() > longest_line) {
    throw Error(fmt::format("{}: the ECSV header is longer than the limit of {} MiB", head.source(),
                            longest_line / mebibyte));
  }
  try {
    const YAML::Node header = YAML::Load(text);
    const auto delimiter = header["delimiter"].as<std::string>(" ");
    if (delimiter != " " && delimiter != ",") throw YAML::Exception({}, "its delimiter is unknown");
    layout.dialect = {.separator = delimiter.front(), .has_remarks = false};
    for (const YAML::Node& column : header["datatype"]) {
      check_column_count(layout.heading.fields.size() + 1, head.source());
      layout.heading.fields.push_back(
          {column["name"].as<std::string>(), column["unit"].as<std::string>("")});
    }
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("{}: the ECSV header is damaged: {}",
                            head.place(static_cast<std::size_t>(std::max(0, error.mark.line))),
                            printable(error.msg)));
  }
}

}  // namespace

std::optional<Layout> ecsv_layout(const Head& head) {
  const std::span<const std::string_view> lines = head.lines();
  if (lines.empty() || !lines.front().starts_with("# %ECSV")) return std::nullopt;
  std::string yaml = "\n";
  std::size_t line = 1;
  for (; line < lines.size() && (is_comment(lines[line]) || trimmed(lines[line]).empty()); ++line) {
    if (lines[line].starts_with("# ")) yaml += lines[line].substr(2);
    yaml += '\n';
  }
  if (line == lines.size()) throw Error(head.source() + " ends within its ECSV header");
  Layout layout{.style = Layout::Style::declared, .first_line = line + 1};
  read_yaml(yaml, layout, head);
  Heading& heading = layout.heading;
  const auto names = split(lines[line], layout.dialect).value_or(std::vector<std::string>());
  if (!std::ranges::equal(names, heading.fields, {}, {},
                          [](const Field& field) { return trimmed(field.name); })) {
    throw Error(fmt::format("{}: {} does not match the {} that the ECSV header declares",
                            head.place(line), in_quotes(lines[line]),
                            counted(heading.fields.size(), "column")));
  }
  heading.origin = {"ECSV", "", layout.dialect.separator, line + 1};
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i] == names[i - 1] + ".mask") heading.fields[i - 1].masked_by_next = true;
  }
  return layout;
}

}  // namespace inlier::table
