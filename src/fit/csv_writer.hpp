// Writes CSV in which numbers read back exactly and text stays text.
#pragma once

#include <fmt/format.h>

#include <ostream>
#include <string_view>

#include "inlier/table.hpp"

namespace inlier::fitting {

class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  /// NaN leaves the cell empty.
  void number(double value);
  /// Text that a spreadsheet would run as a formula gets an apostrophe before it. So does text that
  /// starts with one, so that removing a single apostrophe always gives the original.
  void text(std::string_view value);
  /// The same, unless it spells a number, whose minus sign starts no formula.
  void label(std::string_view value);
  void cell(const Column& column, std::size_t row);
  void end_row();
  /// The format's own columns, with the user's between them. A user's name that is already taken
  /// gains the prefix.
  void header(const std::vector<std::string>& before, std::vector<std::string> users,
              const std::vector<std::string>& after, const std::string& prefix);

 private:
  std::ostream& out_;
  fmt::memory_buffer row_;
};

}  // namespace inlier::fitting
