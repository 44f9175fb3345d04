// How the rows of a text table are written, and what heads them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "table/assembly.hpp"
#include "table/text/cursor.hpp"
#include "table/text/head.hpp"
#include "table/text/record.hpp"
#include "table/text/spans.hpp"

namespace inlier::table {

struct Layout {
  enum class Style : std::uint8_t {
    informal,  ///< Delimited, with blank rows, rules, repeated headers and a footer passed over.
    declared,  ///< Delimited, by a standard.
    fixed,     ///< By `spans`.
    fixed_spaced,  ///< Likewise, with nothing between them.
  };

  Heading heading;
  Style style = Style::informal;
  Dialect dialect;
  std::size_t first_line = 0;  ///< From 0.
  std::vector<Span> spans;     ///< If informal, for the rows that do not split evenly.
  bool always_by_position = false;
  std::string limit_met;  ///< For a message, if the head may have ended above the rows.
  Profile profile;        ///< Only if informal.
  std::vector<std::vector<std::string>> header_rows;
};

/// For text that follows no standard.
Layout find_layout(const Head& head, const ReadOptions& options);

}  // namespace inlier::table
