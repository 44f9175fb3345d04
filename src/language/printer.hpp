// A syntax tree back to text that parses to the same tree.
#pragma once

#include <string>
#include <string_view>

#include "language/syntax.hpp"

namespace inlier::language {

/// In backticks if it needs them.
std::string print_name(std::string_view name);
std::string print(const Node& node);
std::string print(const Statement& statement);
/// One statement a line.
std::string print(const Syntax& syntax);

}  // namespace inlier::language
