// The numbers and missing values that the text of one cell may spell.
#pragma once

#include <optional>
#include <string_view>

#include "inlier/table.hpp"

namespace inlier::table {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// As programs print it, or with a plus or a true minus in front.
std::optional<double> parse_number(std::string_view cell);

/// Also with separators between thousands, a Fortran exponent or a typeset minus in it.
std::optional<double> parse_number(std::string_view cell, Decimal mark);

/// A value that is only known to lie to one side of a number, as in "<0.3".
struct Limit {
  double value = 0;
  bool upper = true;
  bool strict = true;  ///< The number itself is ruled out.
};
/// Nothing if the number has two readings, as 1,000 has.
std::optional<Limit> parse_limit(std::string_view cell);

/// Digits alone.
std::optional<std::size_t> parse_count(std::string_view text);

/// Whether this plain number has a point that could just as well part thousands, as in 12.345.
bool may_group_thousands(std::string_view number);

/// Leading zeros and digits past the fifteenth tell identifiers apart, and a double loses them.
bool is_identifier(std::string_view cell);

/// Whether a plain number would lose a spelling that may set a group apart, as 1.10 and 1E5 would.
bool is_label(std::string_view number);

/// "true" or "false", in any case.
std::optional<bool> parse_truth(std::string_view cell);

/// Empty, NA, nan, #N/A and the like.
bool is_missing(std::string_view cell);

/// "...", a dash and the like: missing among numbers, but a label among words.
bool is_placeholder(std::string_view cell);

}  // namespace inlier::table
