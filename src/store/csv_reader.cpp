#include "store/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "inlier/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::store {

CsvReader::CsvReader(const std::filesystem::path& file, char separator)
    : name_(file.string()), in_(open_to_read(file)), separator_(separator), cells_(1) {
  if (!next()) fail("the file is empty");
}

bool CsvReader::take_line(std::size_t& cell, bool quoted) {
  if (!in_.good()) fail("the file is cut short");
  char previous = 0;
  for (const char c : line_) {
    if (c == '"') {
      if (!quoted && previous == '"') cells_[cell] += c;
      quoted = !quoted;
    } else if (c == separator_ && !quoted) {
      if (row_ == 1) cells_.emplace_back();
      if (++cell == cells_.size()) fail("it has too many cells");
    } else if (c != '\r' || quoted) {
      cells_[cell] += c;
    }
    previous = c;
  }
  return quoted;
}

bool CsvReader::next() {
  if (!std::getline(in_, line_)) return false;
  ++row_;
  for (std::string& cell : cells_) cell.clear();
  std::size_t cell = 0;
  for (bool quoted = take_line(cell, false); quoted; quoted = take_line(cell, true)) {
    cells_[cell] += '\n';
    std::getline(in_, line_);
  }
  if (cell + 1 < cells_.size()) fail("it has too few cells");
  for (std::string& guarded : cells_) {
    if (guarded.starts_with('\'')) guarded.erase(0, 1);
  }
  return true;
}

double CsvReader::number(std::size_t cell) const {
  if (const std::optional<double> value = table::parse_number(cells_[cell])) return *value;
  if (!table::is_missing(cells_[cell])) fail(in_quotes(cells_[cell]) + " is not a number");
  return std::numeric_limits<double>::quiet_NaN();
}

void CsvReader::fail(std::string_view problem) const {
  throw Error(fmt::format("{}, line {}: {}. The saved fit is damaged.", name_, row_, problem));
}

}  // namespace inlier::store
