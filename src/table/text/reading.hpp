// Chooses the separator, by trying each on the head.
#pragma once

#include <vector>

#include "inlier/table.hpp"
#include "table/text/cursor.hpp"
#include "table/text/head.hpp"
#include "table/text/record.hpp"

namespace inlier::table {

/// In characters from the start of the line.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The lines as one dialect splits them, without comments and blank rows.
struct Reading {
  Dialect dialect;
  std::vector<Record> records;
  std::size_t width = 1;
  std::vector<Span> spans;  ///< If the records were cut by position instead.

  // Of the records of that width:
  double score = 0;
  std::size_t rows = 0;  ///< Those with a value, and a header just above.
  double words_per_row = 0;
};

Reading read_with(const Dialect& dialect, const Head& head, std::size_t first_line);
Reading best_reading(const Head& head, std::size_t first_line, const ReadOptions& options);

}  // namespace inlier::table
