// The shape of the population behind some measured values, where one normal will not do.
#pragma once

#include <string>

#include "rough/statistics.hpp"

namespace inlier::defaults {

/// A mixture of up to three normals, as text, in units of the values' own median and spread.
/// Empty if one normal fits about as well.
std::string population_shape(const rough::Array& values, const rough::Array& errors);

}  // namespace inlier::defaults
