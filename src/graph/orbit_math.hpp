// Kepler's equation and the light that a planet hides, for plain numbers on the CPU or a GPU.
#pragma once

#include "support/plain_math.hpp"

namespace inlier::orbit {

using Real = double;
inline Real root(Real x) { return sqrt(x); }
inline Real magnitude(Real x) { return fabs(x); }
inline Real cube_root(Real x) { return cbrt(x); }

#include "graph/orbit_math-inl.hpp"

}  // namespace inlier::orbit
