#include "table/text/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/text/names.hpp"
#include "table/units.hpp"

namespace inlier::table {
namespace {

using Fields = std::vector<Field>;

/// A line that has a cell for each column, and is no row of data.
struct Candidate {
  Fields fields;
  std::size_t line = 0;
  const Record* record = nullptr;  ///< Null for a comment.
};

bool are_units(const Fields& fields) {
  std::size_t sure = 0;
  std::size_t possible = 0;
  std::size_t other = 0;
  for (const Field& field : fields) {
    const Kind kind = kind_of(field.name);
    if (kind == Kind::value && field.name != "1") return false;
    if (kind != Kind::word) continue;
    const UnitLikeness likeness = unit_likeness(field.name);
    sure += likeness == UnitLikeness::surely ? 1 : 0;
    possible += likeness == UnitLikeness::maybe ? 1 : 0;
    other += likeness == UnitLikeness::none ? 1 : 0;
  }
  return sure > 0 ? 2 * (sure + possible) >= other : possible > 0 && other == 0;
}

// RDB gives each column's type, as in 10N or S.
bool are_types(const Record& record) {
  return std::ranges::all_of(record.cells, [](const std::string& cell) {
    const std::size_t letter = cell.find_first_not_of("0123456789");
    return letter != std::string::npos && letter + 1 == cell.size() &&
           std::string_view("NSnsd").contains(cell.back());
  });
}

bool is_underline(const Record& record) {
  const auto is_drawn = [](const std::string& cell) {
    return cell.find_first_not_of("-=_:") == std::string::npos;
  };
  return is_rule(record.text) || (record.filled > 1 && std::ranges::all_of(record.cells, is_drawn));
}

double merit(std::span<const Candidate> from_here) {
  const Fields& fields = from_here.front().fields;
  std::set<std::string> names;
  double empty = 0;
  double points = 0;
  for (const Field& field : fields) {
    if (field.name.empty()) {
      ++empty;
    } else if (!names.insert(lower_case(split_unit(field.name).name)).second) {
      points = -1;
    }
  }
  const bool has_values = std::ranges::contains(
      fields, Kind::value, [](const Field& field) { return kind_of(field.name); });
  points += (names.contains("y") ? 3 : 0) - (has_values ? 4 : 0) - (are_units(fields) ? 1 : 0);
  if (from_here.size() > 1 && are_units(from_here[1].fields)) points += 2;
  return points - 4 * empty / static_cast<double>(fields.size());
}

// Of equals the last, since titles come first.
std::size_t likeliest(std::span<const Candidate> candidates) {
  std::size_t best = 0;
  double most = merit(candidates);
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    if (const double points = merit(candidates.subspan(i)); points >= most) {
      best = i;
      most = points;
    }
  }
  return best;
}

void set_units(Fields& fields, const Fields& units) {
  for (std::size_t i = 0; i < std::min(fields.size(), units.size()); ++i) {
    if (!is_missing(units[i].name)) fields[i].unit = unit_in(units[i].name);
  }
}

// Takes the units, types and rules that stand between a header and its rows.
void take_lines_below(Header& header, std::span<const Record> below, const Reading& reading,
                      const Profile& profile) {
  const bool tabbed = reading.dialect.separator == '\t';
  bool has_units = false;
  for (const Record& record : below) {
    const std::optional<Fields> fields = fields_in(record, reading, profile);
    const bool is_wordy = profile.count(record, Kind::word) > 0;
    if (is_underline(record) || (tabbed && is_wordy && are_types(record))) {
      header.is_rdb = tabbed;
    } else if (!has_units && is_wordy && record.values < record.words &&
               are_units(fields.value_or(as_fields(record.cells)))) {
      has_units = true;
      if (fields) set_units(header.fields, *fields);
    } else if (has_units && is_wordy && record.values == 0 && !header.unexplained_line) {
      header.unexplained_line = record.line;
    } else {
      return;
    }
    if (record.values == 0 && record.words > 0) header.rows.push_back(record.cells);
    header.next_line = record.next_line;
  }
}

Header header_of(const Candidate& names, const Reading& reading, const Profile& profile) {
  const Record& record = *names.record;
  Header header{names.fields, record.line, record.next_line, record.values > 0};
  if (record.values == 0) header.rows.push_back(record.cells);
  const auto next = std::ranges::upper_bound(reading.records, record.line, {}, &Record::line);
  take_lines_below(header, std::span(next, reading.records.end()), reading, profile);
  return header;
}

bool is_data(const Record& record, const Profile& profile) {
  return record.fits(profile.width()) && profile.count(record, Kind::value) > 0 &&
         profile.count(record, Kind::word) == 0;
}

// Whether the lines so far, which all have words, are settings above a table that starts here.
bool ends_settings(std::span<const Record> records, std::size_t here, const Profile& profile) {
  const auto above = records.first(here);
  const Record& line = records[here];
  if (line.values > 0 || line.filled < 2 || profile.count(line, Kind::word) == 0 ||
      here + 1 == records.size()) {
    return false;
  }
  const auto most = std::ranges::max_element(above, {}, &Record::values)->values;
  const bool numbers_follow = records[here + 1].words == 0 && records[here + 1].values > 1;
  const bool is_set_apart = line.after_blank && most < 2 && 2 * here < records.size();
  return most > 0 && (numbers_follow || is_set_apart) &&
         !std::ranges::contains(above, line.cells, &Record::cells);
}

// pandas numbers the columns that have no names, and a table may have one for each year.
std::optional<Header> numbers_as_header(const Reading& reading, const Profile& profile) {
  const Record& first = reading.records.front();
  const auto below = std::span(reading.records).subspan(1);
  const std::size_t count = counts_up(first);
  if (count < 2 || first.cells.size() != profile.width() || below.empty() ||
      (count == 2 && profile.width() == 2)) {
    return std::nullopt;
  }
  const auto has_points = [&](const Record& row) {
    for (std::size_t i = 0; i < std::min(row.cells.size(), first.cells.size()); ++i) {
      if (first.kinds[i] == Kind::value && row.kinds[i] == Kind::value &&
          row.cells[i].find_first_of(".,") == std::string::npos) {
        return false;
      }
    }
    return row.values >= count;
  };
  const bool are_years = count > 2 && first.words > 0 && first.cells.back().size() == 4 &&
                         first.cells.back() > "1900" && first.cells.back() < "2100" &&
                         counts_up(below.front()) == 0;
  if (!are_years && !std::ranges::all_of(below, has_points)) return std::nullopt;
  Header header{std::vector<Field>(profile.width()), first.line, first.next_line, true};
  for (std::size_t i = 0; first.cells.front() != "0" && i < profile.width(); ++i) {
    header.fields[i].name = first.cells[i];
  }
  return first.values < profile.width() || first.cells.front() == "0" ? std::optional(header)
                                                                      : std::nullopt;
}

}  // namespace

std::optional<Header> header_in_rows(const Reading& reading, const Profile& profile) {
  const std::span<const Record> records = reading.records;
  const bool all_text = profile.numeric_columns() == 0;
  std::size_t top = 0;
  for (std::size_t i = 1;
       i < records.size() && (records[i - 1].words > 0 || records[i - 1].values == 0); ++i) {
    if (ends_settings(records, i, profile)) top = i;
  }
  std::vector<Candidate> candidates;
  for (const Record& record : records.subspan(top)) {
    const bool padded = profile.is_padded(record);
    const bool may_be_title = padded && candidates.empty() && record.words > 0;
    if (is_data(record, profile) && !may_be_title) break;
    if (record.words == 0 || padded || is_rule(record.text)) continue;
    if (!candidates.empty() && reading.dialect.separator == '\t' && are_types(record)) continue;
    std::optional<Fields> fields = fields_in(record, reading, profile);
    if (!fields ||
        (!all_text && record.fits(profile.width()) && profile.count(record, Kind::word) == 0)) {
      continue;
    }
    candidates.push_back({std::move(*fields), record.line, &record});
    if (all_text) break;
  }
  if (candidates.empty()) return numbers_as_header(reading, profile);
  const Candidate& best = candidates[likeliest(candidates)];
  if (best.record->values > 0 && !best.record->fits(profile.width())) return std::nullopt;
  return header_of(best, reading, profile);
}

std::optional<Header> header_in_comments(const Head& head, std::size_t end_line,
                                         const Reading& reading, const Profile& profile) {
  std::vector<Candidate> candidates;
  for (std::size_t line = 0; line < end_line; ++line) {
    if (!is_comment(head.lines()[line])) continue;
    if (auto fields = fields_in_comment(trimmed(head.lines()[line]), reading, profile)) {
      candidates.push_back({std::move(*fields), line});
    }
  }
  if (candidates.empty()) return std::nullopt;
  const std::size_t best = likeliest(candidates);
  Header header{candidates[best].fields, candidates[best].line};
  if (best + 1 < candidates.size() && are_units(candidates[best + 1].fields)) {
    set_units(header.fields, candidates[best + 1].fields);
  }
  return header;
}

Header header_at(const Head& head, std::size_t line, const Reading& reading,
                 const Profile& profile) {
  const std::string_view text = head.lines()[line];
  Record record(split(text, reading.dialect).value_or(std::vector<std::string>()));
  record.text = text;
  record.line = line;
  record.next_line = line + 1;
  std::optional<Fields> fields = is_comment(text)
                                     ? fields_in_comment(trimmed(text), reading, profile)
                                     : fields_in(record, reading, profile);
  if (!fields) {
    throw Error(fmt::format("{}: --header is {}, which does not name the {} below it",
                            head.place(line), in_quotes(text), counted(profile.width(), "column")));
  }
  Header header = header_of({std::move(*fields), line, &record}, reading, profile);
  header.has_values = false;
  return header;
}

}  // namespace inlier::table
