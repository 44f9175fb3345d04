// Apart from cell.hpp so that only the loops that need it inline compile fast_float.
#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <string_view>

namespace inlier::table {

/// The length of the plain number that the text starts with, or 0. A NaN is none.
inline std::size_t leading_number(std::string_view text, double& value) {
  const char* first = text.data();
  const auto [stop, error] = fast_float::from_chars(first, first + text.size(), value);
  if (error != std::errc() || std::isnan(value)) return 0;
  // Old releases of fast_float round 1e999 and 1e-999, which may be labels, without a word.
  const bool may_be_rounded = (value == 0 || std::isinf(value)) && stop - first > 4;
  if (may_be_rounded && std::from_chars(first, stop, value).ec != std::errc()) return 0;
  return static_cast<std::size_t>(stop - first);
}

}  // namespace inlier::table
