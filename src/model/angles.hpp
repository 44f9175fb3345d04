// Finds the parameters that live on a circle.
#pragma once

#include <vector>

#include "model/definition.hpp"

namespace inlier::model {

/// Only single parameters, which no prior or condition reads.
std::vector<Angle> find_angles(const Definition& definition);

}  // namespace inlier::model
