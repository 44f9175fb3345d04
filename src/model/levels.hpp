// The distinct values of some columns, which number the elements of a vector.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "inlier/table.hpp"
#include "model/definition.hpp"

namespace inlier::model {

inline constexpr std::uint32_t no_level = std::numeric_limits<std::uint32_t>::max();

/// In sorted order, numbers before words, so that the order of the rows does not matter.
struct Levels {
  std::vector<std::uint32_t> first_rows;
  std::vector<std::uint32_t> of_row;  ///< `no_level` for a value that no included row has.
};

Levels find_levels(const Table& table, const Grouping& grouping, const std::vector<bool>& included);

bool same_cell(const Table& table, std::size_t column, std::size_t row, std::size_t other_row);

/// "HARPS", or "A,2" for two columns.
std::string level_label(const Table& table, const Grouping& grouping, std::size_t row);

/// Which rows of a column (or of `row_number`) hold this label. "1.0" matches the number 1.
std::vector<bool> rows_labelled(const Table& table, std::size_t column, const std::string& label);

}  // namespace inlier::model
