// Rows of a table as a condition in the model language.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "inlier/table.hpp"

namespace inlier::defaults {

/// A longer list would swamp the printed model.
inline constexpr std::size_t max_listed_rows = 100;

/// The numbers that the column `row` has for these rows, in ascending order.
std::vector<std::size_t> get_row_numbers(std::span<const std::uint32_t> rows, const Table& table);

/// Such as "row == 3 or 7 <= row <= 9".
std::string format_row_condition(std::span<const std::uint32_t> rows, const Table& table);

}  // namespace inlier::defaults
