#include "table/text/record.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/dates.hpp"

namespace inlier::table {

Kind kind_of(std::string_view cell) {
  if (cell.empty()) return Kind::empty;
  if (parse_number(cell)) return Kind::value;
  if (is_missing(cell) || is_placeholder(cell)) return Kind::missing;
  const bool is_value = parse_number(cell, Decimal::point) || parse_number(cell, Decimal::comma) ||
                        parse_date(cell).any() || parse_time(cell) || parse_limit(cell);
  return is_value ? Kind::value : Kind::word;
}

bool is_rule(std::string_view line) {
  const auto has = [&](std::string_view run) { return line.contains(run); };
  return line.find_first_not_of("-=_+|:,; \t") == std::string_view::npos &&
         (has("---") || has("==") || has("___") || has("-+-") || has("-|-") || has(":-"));
}

bool is_several_numbers(std::string_view cell) {
  std::size_t count = 0;
  for (; !cell.empty(); ++count) {
    const std::string_view word = take_word(cell);
    if (!parse_number(word, Decimal::point) && !parse_number(word, Decimal::comma)) return false;
  }
  return count > 1;
}

std::size_t counts_up(const Record& record) {
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < record.cells.size(); ++i) {
    if (record.kinds[i] != Kind::value) continue;
    const std::optional<std::size_t> number = parse_count(record.cells[i]);
    if (!number || (last && *number != *last + 1)) return 0;
    last = number;
  }
  return record.values;
}

Record::Record(std::vector<std::string> texts) : cells(std::move(texts)) {
  for (const std::string& cell : cells) {
    kinds.push_back(kind_of(cell));
    values += kinds.back() == Kind::value ? 1 : 0;
    words += kinds.back() == Kind::word ? 1 : 0;
    filled += cell.empty() ? 0 : 1;
  }
}

bool Record::fits(std::size_t width) const {
  return cells.size() >= width &&
         std::ranges::all_of(std::span(cells).subspan(width), &std::string::empty);
}

std::size_t Profile::count(const Record& record, Kind kind) const {
  std::size_t found = 0;
  for (std::size_t i = 0; i < std::min(width(), record.kinds.size()); ++i) {
    found += numeric[i] && record.kinds[i] == kind ? 1 : 0;
  }
  return found;
}

bool Profile::is_padded(const Record& record) const {
  if (record.filled != 1 || first_live == last_live) return false;
  const auto cell = std::ranges::find_if_not(record.cells, &std::string::empty);
  return std::cmp_less_equal(cell - record.cells.begin(), first_live);
}

Profile profile_of(std::span<const Record> records, std::size_t width) {
  std::vector<const Record*> rows;
  for (const Record& record : records) {
    if (record.values > 0 && record.fits(width)) rows.push_back(&record);
  }
  // The last ones decide, since lines of "key, value" may stand above the table.
  const std::size_t deciding = std::min(rows.size(), std::max<std::size_t>(8, rows.size() / 3));
  Profile profile{std::vector<bool>(width), rows.empty() ? 0 : width, rows.empty() ? width - 1 : 0};
  for (std::size_t column = 0; column < width; ++column) {
    std::size_t values = 0;
    std::size_t words = 0;
    for (std::size_t i = rows.size(); i-- > 0 && values + words < deciding;) {
      const Kind kind = rows[i]->kinds[column];
      values += kind == Kind::value ? 1 : 0;
      words += kind == Kind::word ? 1 : 0;
      if (kind == Kind::empty || (rows.size() - i > deciding && rows[i]->values < 2)) continue;
      profile.first_live = std::min(profile.first_live, column);
      profile.last_live = column;
    }
    profile.numeric[column] = values > 0 && values >= words;
  }
  return profile;
}

}  // namespace inlier::table
