// The coordinates in which a posterior near a rough fit is easiest to sample.
#pragma once

#include "model/coordinates.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::rough {

/// The fit has a solution, and its curves know all their priors.
model::Straightening straightening_for(const RoughFit& fit, const Workers& workers);

}  // namespace inlier::rough
