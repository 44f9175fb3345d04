// What a table may hold. docs/tables.md states these.
#pragma once

#include <cstddef>

namespace inlier::table {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// Also of one cell or element, in the formats that have no lines.
inline constexpr std::size_t longest_line = 4 * mebibyte;
inline constexpr std::size_t most_lines_in_a_row = 100;
inline constexpr std::size_t most_columns = 10'000;
/// A FITS column of vectors up to this long becomes as many columns.
inline constexpr std::size_t longest_vector = 64;
inline constexpr std::size_t deepest_xml = 200;
inline constexpr std::size_t most_rows = 2'000'000'000;

/// The rows must begin within all of these. Comments and blank lines do not count toward the first.
inline constexpr std::size_t most_lines_above_rows = 2'500;
inline constexpr std::size_t most_lines_in_head = 200'000;
inline constexpr std::size_t longest_head = 16 * mebibyte;
inline constexpr std::size_t longest_footer = std::size_t{16} << 10;

/// Past the first size, compressed data may be at most this many times smaller. Measured tables
/// shrink 2 to 20 times, and a file made to fill the memory 1,000 times.
inline constexpr std::size_t free_decompressed_size = 256 * mebibyte;
inline constexpr std::size_t largest_compression = 200;
/// For what has to be in memory whole: a workbook, and FITS that is compressed or piped.
inline constexpr std::size_t largest_held_file = 4096 * mebibyte;

}  // namespace inlier::table
