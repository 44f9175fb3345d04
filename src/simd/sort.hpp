// Vectorised sorting, for ranks and quantiles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace inlier::simd {

/// The positions of the values, smallest value first. None may be NaN.
std::vector<std::uint32_t> ascending_order(std::span<const double> values);

/// None may be NaN.
void sort(std::span<double> values);

}  // namespace inlier::simd
