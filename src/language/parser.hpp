// Model text to a syntax tree.
#pragma once

#include <cstddef>

#include "language/syntax.hpp"

namespace inlier::language {

inline constexpr std::size_t longest_model = std::size_t{1} << 20;
inline constexpr int deepest_nesting = 100;
/// A sum of n terms is n operations deep.
inline constexpr int deepest_expression = 1000;

Syntax parse(Source source);
/// One expression, as the right side of a `require`.
Syntax parse_condition(Source source);

/// All that could stand for a column.
std::vector<std::string> names_in(const Syntax& syntax);

}  // namespace inlier::language
