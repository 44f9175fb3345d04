#include "table/text/attempt.hpp"

#include <algorithm>
#include <utility>

#include "inlier/error.hpp"
#include "table/cell.hpp"
#include "table/text/gutters.hpp"
#include "table/text/spans.hpp"

namespace inlier::table {
namespace {

Attempt attempt_with(Reading reading, const Head& head, const ReadOptions& options) {
  Attempt attempt{std::move(reading)};
  attempt.profile = profile_of(attempt.reading.records, attempt.reading.width);
  if (options.header == 0) return attempt;
  if (options.header) {
    attempt.header = header_at(head, *options.header - 1, attempt.reading, attempt.profile);
    return attempt;
  }
  attempt.header = header_in_rows(attempt.reading, attempt.profile);
  if (attempt.header) return attempt;
  const Record* first = first_row(attempt);
  const std::size_t end = first == nullptr ? 0 : first->line;
  attempt.header = header_in_comments(head, end, attempt.reading, attempt.profile);
  attempt.in_comment = attempt.header.has_value();
  return attempt;
}

std::size_t rows_that_split(const Attempt& attempt) {
  const std::size_t first = attempt.header ? attempt.header->line : 0;
  const std::vector<Span> spans = aligned_spans(attempt.reading, attempt.profile, first);
  return static_cast<std::size_t>(
      std::ranges::count_if(attempt.reading.records, [&](const Record& record) {
        const bool is_row =
            record.values > 0 || (attempt.header && record.line >= attempt.header->next_line);
        return is_row && (record.cells.size() == attempt.profile.width() ||
                          cells_by_position(record.text, spans, attempt.profile));
      }));
}

// "NGC 253" beside a blank would pass for two cells, so labels that are lined up go by position.
Attempt minding_labels(Attempt plain, const Head& head, const ReadOptions& options) {
  if (plain.profile.numeric_columns() == plain.profile.width()) return plain;
  std::optional<Reading> lined_up = read_with({white_space, Dialect::Inner::all}, head, 0);
  if (lined_up->width != plain.reading.width || 2 * lined_up->rows <= plain.reading.rows) {
    const auto is_uneven = [&](const Record& record) {
      return record.values > 0 && record.cells.size() != plain.reading.width;
    };
    if (std::ranges::none_of(plain.reading.records, is_uneven)) return plain;
    lined_up = read_by_gutters(plain.reading);
  }
  if (!lined_up || lined_up->width != plain.reading.width) return plain;
  const Attempt other = attempt_with(std::move(*lined_up), head, options);
  const bool same_header = other.header.has_value() == plain.header.has_value();
  return same_header && rows_that_split(other) >= rows_that_split(plain) ? other : plain;
}

// Where the rows split at spaces do not match the header, some spaces may be within cells, or many
// cells blank.
std::vector<Reading> other_readings(const Reading& usual, const Head& head) {
  std::vector<Reading> others = {read_with({white_space, Dialect::Inner::before_a_time}, head, 0),
                                 read_with({white_space, Dialect::Inner::all}, head, 0), usual};
  for (const Record& record : usual.records) {
    if (record.values > record.words) {
      others.back().width = std::max(others.back().width, record.cells.size());
    }
  }
  std::erase_if(others, [&](const Reading& reading) {
    return reading.width == usual.width || reading.width < 2 ||
           std::ranges::any_of(
               reading.records,
               [&](const Record& record) {
                 return record.fits(reading.width) &&
                        std::ranges::any_of(record.cells, is_several_numbers);
               });
  });
  if (std::optional<Reading> aligned = read_by_gutters(usual)) {
    others.insert(others.begin(), std::move(*aligned));
  }
  return others;
}

}  // namespace

const Record* first_row(const Attempt& attempt) {
  const Profile& profile = attempt.profile;
  for (const Record& record : attempt.reading.records) {
    if (is_rule(record.text)) continue;
    const bool is_count = record.cells.size() == 1 && profile.width() > 2 &&
                          std::ranges::all_of(record.cells.front(), is_digit);
    if (is_count && &record == attempt.reading.records.data()) continue;
    const bool fits = record.fits(profile.width()) && !profile.is_padded(record);
    const bool like_a_row = profile.count(record, Kind::value) > 0 &&
                            profile.count(record, Kind::word) == 0 &&
                            record.words <= profile.width() - profile.count(record, Kind::value);
    if (record.words == 0 || fits || like_a_row) return &record;
  }
  return nullptr;
}

Attempt best_attempt(const Head& head, const ReadOptions& options) {
  Reading best = best_reading(head, options.header.value_or(0), options);
  if (best.records.empty()) throw Error(head.source() + " has no rows of data" + head.limit_met());
  check_column_count(best.width, head.source());
  Attempt plain = attempt_with(std::move(best), head, options);
  const Reading& usual = plain.reading;
  if (!usual.dialect.spaced() || options.header) return plain;
  const auto has_names = [](const Attempt& attempt) {
    return attempt.header && !attempt.header->has_values;
  };
  const auto valued =
      std::ranges::count_if(usual.records, [](auto& row) { return row.values > 0; });
  const bool is_even = std::cmp_greater_equal(usual.rows, valued);
  const bool is_titled = usual.records.front().words > 0 || usual.records.front().line > 0;
  if (has_names(plain) || (is_even && !is_titled)) {
    return minding_labels(std::move(plain), head, options);
  }
  const std::size_t to_match = rows_that_split(plain);
  for (Reading& reading : other_readings(usual, head)) {
    Attempt other = attempt_with(std::move(reading), head, options);
    if (has_names(other) && rows_that_split(other) >= to_match) return other;
  }
  return plain;
}

}  // namespace inlier::table
