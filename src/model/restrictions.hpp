// Turns the conditions of `require` into bounds or walls.
#pragma once

#include "model/definition.hpp"

namespace inlier::model {

/// An inequality that is linear in some parameter becomes a bound on it, which a sampler never
/// meets. Any other condition becomes a wall, beyond which the density is zero.
void restrict(Definition& definition, Expr condition, Span span);

}  // namespace inlier::model
