// Reads the rows of a text table, on several threads.
#pragma once

#include <cstdint>

#include "inlier/table.hpp"
#include "table/input.hpp"
#include "table/text/head.hpp"
#include "table/text/layout.hpp"

namespace inlier::table {

/// `size` is that of the whole text if it is known, else 0.
Table read_body(Input& input, const Head& head, const Layout& layout, const ReadOptions& options,
                std::uint64_t size = 0);

}  // namespace inlier::table
