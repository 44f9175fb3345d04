// A worksheet as CSV with a line for each of its rows, so that it is understood as text would be.
#pragma once

#include <string>

#include "table/formats/workbook.hpp"

namespace inlier::table {

struct SheetText {
  std::string csv;
  std::size_t rows_with_numbers = 0;
};

SheetText text_of(const Workbook::Sheet& sheet, const Workbook& book, Zip& archive);

}  // namespace inlier::table
