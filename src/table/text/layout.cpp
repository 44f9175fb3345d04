#include "table/text/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/text/attempt.hpp"
#include "table/text/numbered_names.hpp"

namespace inlier::table {
namespace {

// Without a header, the line just above the rows may be a title or a header that does not fit.
void refuse_damaged_header(const Record& above, const Attempt& attempt, const Head& head) {
  const std::size_t width = attempt.profile.width();
  const bool spaced = attempt.reading.dialect.spaced();
  const bool names_y = std::ranges::contains(above.cells, "y", lower_case);
  const bool one_name = above.cells.size() == 1 && width == 2 &&
                        attempt.reading.dialect.separator == ',' && !above.text.contains(' ');
  const bool like_names = names_y || one_name || (!spaced && above.filled > 1);
  if (above.values > 0 || !like_names) return;
  throw Error(fmt::format(
      "{}: {} has {}, but the rows below it have {}. {}If it is a title, add --header 0; "
      "--columns names the columns.",
      head.place(above.line), in_quotes(above.text), counted(above.cells.size(), "name"),
      counted(width, "cell"),
      attempt.reading.dialect.separator == ',' && width > above.cells.size()
          ? "If their commas mark decimals, add --decimal comma. "
          : ""));
}

void start_without_header(Layout& layout, const Attempt& attempt, const Head& head,
                          const ReadOptions& options) {
  const Record* first = first_row(attempt);
  if (first == nullptr) throw Error(head.source() + " has no rows of data" + head.limit_met());
  if (!attempt.header && !options.header && counts_up(*first) > 1 && first->cells.front() == "0" &&
      first != &attempt.reading.records.back() && counts_up(first[1]) == 0) {
    layout.heading.notes.push_back(
        fmt::format("{} was read as a row. If it only numbers the columns, add --header {}.",
                    head.place(first->line), first->line + 1));
  }
  const auto titles = std::span(attempt.reading.records.data(), first);
  if (titles.empty()) return;
  layout.first_line = titles.back().next_line;
  if (!attempt.header && !options.header && options.columns.empty()) {
    refuse_damaged_header(titles.back(), attempt, head);
  }
  if (std::ranges::all_of(titles, is_rule, &Record::text)) return;
  layout.heading.notes.push_back(fmt::format(
      "The rows of {} begin at line {}. What stands above them, ending with {}, was passed over.",
      head.source(), first->line + 1, in_quotes(titles.back().text)));
}

void start_below(const Header& header, Layout& layout, const Attempt& attempt, const Head& head) {
  layout.first_line = header.next_line;
  layout.header_rows = header.rows;
  std::vector<std::string>& notes = layout.heading.notes;
  for (const Record& record : attempt.reading.records) {
    if (record.line >= header.line) break;
    const bool fits =
        record.fits(attempt.profile.width()) && attempt.profile.count(record, Kind::word) == 0;
    if (record.values == 0 || (record.values <= 2 * record.words && !fits)) continue;
    notes.push_back(
        fmt::format("{} has numbers but stands above the header, on line {}, and was "
                    "passed over. --header names another line.",
                    head.place(record.line), header.line + 1));
    break;
  }
  if (header.has_values) {
    notes.push_back(head.place(header.line) +
                    " has numbers in it and was taken as the header. If it is a row, add "
                    "--header 0.");
  }
  if (header.unexplained_line) {
    notes.push_back(head.place(*header.unexplained_line) +
                    ", below the units, has no numbers and was passed over.");
  }
}

bool has_decimal_commas(const Reading& reading, std::size_t first_line) {
  const auto needs_comma = [](const std::string& cell) {
    return cell.contains(',') && parse_number(cell, Decimal::comma) &&
           !parse_number(cell, Decimal::point);
  };
  return std::ranges::any_of(reading.records, [&](const Record& record) {
    return record.line >= first_line && std::ranges::any_of(record.cells, needs_comma);
  });
}

}  // namespace

Layout find_layout(const Head& head, const ReadOptions& options) {
  if (options.header && *options.header > head.lines().size()) {
    throw Error(
        fmt::format("--header is {}, but {} has no such line", *options.header, head.source()));
  }
  const Attempt attempt = best_attempt(head, options);
  const Reading& reading = attempt.reading;
  Layout layout{.dialect = reading.dialect, .profile = attempt.profile};
  Heading& heading = layout.heading;
  heading.origin = {.format = "delimited text"};
  if (reading.width > 1) heading.origin.separator = reading.dialect.separator;
  heading.fields.resize(reading.width);
  const bool in_line = attempt.header && !attempt.in_comment;
  if (in_line) {
    start_below(*attempt.header, layout, attempt, head);
  } else {
    start_without_header(layout, attempt, head, options);
  }
  const auto comments =
      head.lines().first(in_line || options.header ? 0 : reading.records.front().line);
  if (auto numbered = numbered_names(comments, reading.width)) {
    heading.fields = std::move(*numbered);
    heading.origin.format = "SExtractor";
    layout.first_line = std::max(layout.first_line, comments.size());
  } else if (attempt.header) {
    heading.fields = attempt.header->fields;
    heading.origin.header_line = attempt.header->line + 1;
    if (attempt.header->is_rdb) heading.origin.format = "RDB";
  }
  heading.doubts_names = !in_line;
  heading.has_decimal_commas = has_decimal_commas(reading, layout.first_line);
  for (std::size_t i = 0; i < reading.width; ++i) {
    heading.fields[i].spare = heading.fields[i].name.empty() && attempt.profile.is_margin(i);
  }
  if (reading.dialect.spaced()) {
    layout.spans =
        aligned_spans(reading, attempt.profile, in_line ? attempt.header->line : layout.first_line);
    layout.always_by_position = !reading.spans.empty();
  }
  if (reading.score == 0) layout.limit_met = head.limit_met();
  return layout;
}

}  // namespace inlier::table
