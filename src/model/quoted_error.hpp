// The part of some noise that the table or the model's text gives outright.
#pragma once

#include "graph/distribution.hpp"

namespace inlier::model {

/// The scale if it holds no parameter or, of a sum in quadrature, the part that is made of columns,
/// or else of constants. Unset if there is none.
graph::Expr quoted_part(graph::Expr scale);
/// The same of a distribution that is a scaled normal.
graph::Expr quoted_error(const graph::Distribution& noise);

}  // namespace inlier::model
