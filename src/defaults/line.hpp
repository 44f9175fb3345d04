// The model for a table that is given none.
#pragma once

#include "inlier/options.hpp"
#include "inlier/table.hpp"

namespace inlier::defaults {

/// A straight line or, for one column, a mean. Fails, listing the columns, if they are not plain.
std::string line_for(const Table& table, const Defaults& choices);

}  // namespace inlier::defaults
