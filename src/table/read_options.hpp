// Checks on the options for reading a table.
#pragma once

#include <string>
#include <string_view>

#include "inlier/table.hpp"

namespace inlier::table {

/// One character, or a word such as "tab". Throws `Error` for anything else.
char separator_named(const std::string& word);

/// An option that can do nothing points to a mistake.
void refuse_idle_options(const ReadOptions& options, std::string_view format,
                         const std::string& source);

}  // namespace inlier::table
