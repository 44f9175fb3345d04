// The posterior within its heaviest mode, since a mean over period aliases is no period.
#pragma once

#include <span>
#include <vector>

#include "inlier/summary.hpp"

namespace inlier::analysis {

/// The estimates, with the moments and the interval of the first mode if there are several.
std::vector<Estimate> within_best_mode(std::vector<Estimate> estimates,
                                       std::span<const std::vector<double>> draws,
                                       std::span<const Mode> modes, double interval);

}  // namespace inlier::analysis
