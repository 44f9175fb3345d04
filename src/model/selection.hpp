// Expressions of a table's columns alone. `Table::where` is defined beside it.
#pragma once

#include <string>
#include <vector>

#include "inlier/table.hpp"

namespace inlier::model {

/// In every row. `name` stands for the text in messages.
std::vector<double> evaluate(const Table& table, const std::string& text, const std::string& name);

}  // namespace inlier::model
