// Remarks and totals below the last row.
#pragma once

#include <string_view>

#include "table/text/layout.hpp"

namespace inlier::table {

/// Where they start in the text that ends a file; its size if there are none.
std::size_t footer_start(std::string_view text, const Layout& layout);

}  // namespace inlier::table
