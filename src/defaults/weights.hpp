// The variance function that --weights states.
#pragma once

#include "defaults/noise.hpp"

namespace inlier::defaults {

/// Sets `noise.growth`. Throws `Error` if `law` is unknown or does not suit the observation.
void apply_weights(const std::string& law, const model::Problem& problem, Noise& noise);

}  // namespace inlier::defaults
