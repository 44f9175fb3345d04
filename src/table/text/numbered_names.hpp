// SExtractor's header: a comment for each column, as in "# 4 MAG_AUTO Kron magnitude [mag]".
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/assembly.hpp"

namespace inlier::table {

/// Nothing unless the lines number the columns from 1. Numbers left out continue a vector.
std::optional<std::vector<Field>> numbered_names(std::span<const std::string_view> lines,
                                                 std::size_t width);

}  // namespace inlier::table
