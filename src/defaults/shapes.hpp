// The arguments that the shapes in a model leave out.
#pragma once

#include "defaults/noise.hpp"

namespace inlier::defaults {

/// Makes parameters of them, such as `transit.radius`, or `planet.radius` within `planet = …`. Any
/// argument with a natural range and no prior gets that range.
void complete_shapes(Draft& draft, Priors& priors);

}  // namespace inlier::defaults
