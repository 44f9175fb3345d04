// The operators of the language, on numbers and on distributions.
#pragma once

#include <string_view>

#include "model/value.hpp"

namespace inlier::model {

/// 1 where the value is not zero; 0 where it is zero or missing.
Expr truth(Expr value);
Expr compare(std::string_view symbol, Expr left, Expr right);

Value apply_unary(const language::Source& source, const language::Node& node, Value operand);
Value apply_binary(const language::Source& source, const language::Node& node, Value left,
                   Value right);

}  // namespace inlier::model
