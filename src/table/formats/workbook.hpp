// What the sheets of an xlsx workbook share (ECMA-376, part 1, section 18).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "table/formats/xml.hpp"
#include "table/formats/zip.hpp"

namespace inlier::table {

struct Workbook {
  /// What a cell's format makes of its number.
  enum class Style : std::uint8_t { number, date, time };

  struct Sheet {
    std::string name;
    std::string member;
    bool hidden = false;
  };

  static Workbook read(Zip& archive);

  std::vector<Sheet> sheets;
  std::vector<std::string> strings;
  std::vector<Style> styles;
  bool counts_from_1904 = false;
};

}  // namespace inlier::table
