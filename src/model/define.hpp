// A model's statements to its definition.
#pragma once

#include "inlier/table.hpp"
#include "language/syntax.hpp"
#include "model/definition.hpp"

namespace inlier::model {

Definition define(const language::Syntax& syntax, const Table& table, Contents contents);

}  // namespace inlier::model
