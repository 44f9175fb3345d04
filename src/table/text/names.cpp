#include "table/text/names.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/units.hpp"

namespace inlier::table {
namespace {

using Cells = std::vector<std::string>;
using Fields = std::vector<Field>;

// "Data:", "Columns:" or another program's sign for a comment.
std::string_view without_lead(std::string_view line) {
  line = trimmed(line.substr(std::min(line.size(), line.find_first_not_of("%!/;* \t"))));
  for (const std::string_view lead : {"data:", "columns:", "fields:", "names:"}) {
    if (lower_case(line.substr(0, lead.size())) == lead) return line.substr(lead.size());
  }
  return line;
}

// "time [s] flux (W m-2)" names two columns.
Fields with_units_attached(const Cells& words) {
  Fields fields;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (fields.empty() || !(word->starts_with('[') || word->starts_with('('))) {
      fields.push_back({*word});
      continue;
    }
    std::string unit = *word;
    while (!is_bracketed(unit) && std::next(word) != words.end()) unit.append(" ").append(*++word);
    fields.back().unit = unit_in(unit);
  }
  return fields;
}

// R and pandas print the rows' own numbers with no name above them.
bool starts_with_an_index(std::string_view line, const Reading& reading) {
  if (line.starts_with('"')) return true;
  if (!reading.dialect.spaced() || !line.starts_with(' ')) return false;
  const Record& last = reading.records.back();
  const std::string& first = last.cells.front();
  return std::ranges::all_of(first, is_digit) &&
         line.find_first_not_of(' ') > last.text.find(first) + first.size() &&
         last.text.starts_with(first);
}

std::optional<Fields> fitted(Cells cells, const Profile& profile) {
  const std::size_t width = profile.width();
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
  while (cells.size() < width && cells.size() > profile.last_live) cells.emplace_back();
  if (cells.size() != width) return std::nullopt;
  return as_fields(cells);
}

std::optional<Fields> fields_between_spaces(std::string_view line, std::size_t width) {
  for (const std::string_view text : {line, without_lead(line)}) {
    for (const auto inner : {Dialect::Inner::none, Dialect::Inner::all}) {
      const Cells cells = split(text, {white_space, inner}).value_or(Cells());
      if (cells.size() == width && (text != line || without_lead(line) == trimmed(line))) {
        return as_fields(cells);
      }
      if (Fields fields = with_units_attached(cells); fields.size() == width) return fields;
    }
  }
  return std::nullopt;
}

}  // namespace

Fields as_fields(const Cells& cells) {
  Fields fields;
  for (const std::string& cell : cells) fields.push_back({cell});
  return fields;
}

std::optional<Fields> fields_in(const Record& record, const Reading& reading,
                                const Profile& profile) {
  const std::size_t width = profile.width();
  if (auto fields = fitted(record.cells, profile)) return fields;
  // LabVIEW heads a last column that most rows do not reach.
  if (!reading.dialect.spaced() && record.cells.size() == width + 1 &&
      lower_case(record.cells.back()).starts_with("comment")) {
    Fields fields = as_fields(record.cells);
    fields.back().spare = true;
    return fields;
  }
  if (reading.dialect.spaced() || (reading.dialect.separator == '\t' && record.cells.size() == 1)) {
    if (auto fields = fields_between_spaces(record.text, width)) return fields;
  }
  if (record.values > 0 || record.cells.size() + 1 != width || width < 3 ||
      !starts_with_an_index(record.text, reading)) {
    return std::nullopt;
  }
  Fields fields = as_fields(record.cells);
  fields.emplace(fields.begin());
  return fields;
}

std::optional<Fields> fields_in_comment(std::string_view comment, const Reading& reading,
                                        const Profile& profile) {
  const std::size_t start = comment.find_first_not_of("# \t");
  if (start == std::string_view::npos || is_rule(comment.substr(start))) return std::nullopt;
  const std::string_view text = comment.substr(start);
  const auto are_names = [&](const std::optional<Fields>& fields) {
    for (std::size_t i = 0; fields && i < fields->size(); ++i) {
      const std::string& name = (*fields)[i].name;
      if (kind_of(name) == Kind::value || (name.empty() && !profile.is_margin(i))) return false;
    }
    return fields.has_value();
  };
  for (const char separator : {reading.dialect.separator, ','}) {
    if (separator == white_space) continue;
    // The sign itself may head a column of row numbers, or else only precede the separator.
    const std::vector<std::string_view> lines = comment.starts_with(std::string{'#', separator})
                                                    ? std::vector{comment, comment.substr(2)}
                                                    : std::vector{without_lead(text)};
    for (const std::string_view line : lines) {
      const Dialect dialect{.separator = separator, .has_remarks = false};
      auto fields = fitted(split(line, dialect).value_or(Cells()), profile);
      if (are_names(fields)) return fields;
    }
  }
  auto fields = fields_between_spaces(text, profile.width());
  return are_names(fields) ? fields : std::nullopt;
}

}  // namespace inlier::table
