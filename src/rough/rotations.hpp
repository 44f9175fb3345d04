// Finds the terms a·sin(angle) + b·cos(angle) whose amplitudes circle as the period moves.
#pragma once

#include "model/coordinates.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::rough {

/// Empty unless the data leave the angle in their middle loose, as a far origin of time does.
std::vector<model::Straightening::Rotation> rotations_for(const RoughFit& fit,
                                                          const Workers& workers);

}  // namespace inlier::rough
