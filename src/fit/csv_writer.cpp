#include "fit/csv_writer.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <set>
#include <utility>

#include "table/cell.hpp"

namespace inlier::fitting {

void CsvWriter::number(double value) {
  if (!std::isnan(value)) fmt::format_to(fmt::appender(row_), FMT_COMPILE("{}"), value);
  row_.push_back(',');
}

void CsvWriter::text(std::string_view value) {
  const bool quoted = value.find_first_of(",;|\"#\t\r\n") != std::string_view::npos;
  if (quoted) row_.push_back('"');
  if (value.find_first_of("=+-@'\t\r") == 0) row_.push_back('\'');
  for (const char c : value) {
    if (c == '"') row_.push_back('"');
    row_.push_back(c);
  }
  if (quoted) row_.push_back('"');
  row_.push_back(',');
}

void CsvWriter::label(std::string_view value) {
  if (table::parse_number(value)) {
    fmt::format_to(fmt::appender(row_), FMT_COMPILE("{},"), value);
  } else {
    text(value);
  }
}

void CsvWriter::cell(const Column& column, std::size_t row) {
  if (column.word_id(row) == Column::no_word && !column.counts_days()) {
    number(column.numbers[row]);
  } else if (std::isnan(column.numbers[row])) {
    text(column.label(row));
  } else {
    // A date, a truth or a long whole number, whose minus sign starts no formula.
    fmt::format_to(fmt::appender(row_), FMT_COMPILE("{},"), column.label(row));
  }
}

void CsvWriter::header(const std::vector<std::string>& before, std::vector<std::string> users,
                       const std::vector<std::string>& after, const std::string& prefix) {
  std::set<std::string> taken(before.begin(), before.end());
  taken.insert(after.begin(), after.end());
  for (std::string& name : users) {
    while (!taken.insert(name).second) name.insert(0, prefix);
  }
  for (const auto* names : {&before, &std::as_const(users), &after}) {
    for (const std::string& name : *names) text(name);
  }
  end_row();
}

void CsvWriter::end_row() {
  row_[row_.size() - 1] = '\n';
  out_.write(row_.data(), static_cast<std::streamsize>(row_.size()));
  row_.clear();
}

}  // namespace inlier::fitting
