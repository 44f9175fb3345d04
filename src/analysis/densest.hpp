// The peak of a posterior whose density cannot be computed, from its draws.
#pragma once

#include <span>
#include <vector>

#include "inlier/summary.hpp"

namespace inlier::analysis {

/// Sets each estimate's `map` by climbing a kernel estimate of the density of the first
/// `parameters` numbers, from their medians.
void estimate_map(std::span<const std::vector<double>> draws, std::size_t parameters,
                  std::span<Estimate> estimates);

}  // namespace inlier::analysis
