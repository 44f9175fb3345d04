// Histograms and kernel density estimates on even grids.
#pragma once

#include <span>
#include <vector>

#include "figure/axes.hpp"

namespace inlier::figure {

/// Where nearly all of some sorted draws lie, short of a heavy tail.
Range bulk_of(std::span<const double> sorted);

/// The count in each bin, as a share of the largest. Values outside the range are left out.
std::vector<double> histogram(std::span<const double> values, Range range, std::size_t bins);

/// Convolves with a normal kernel whose `sd` is in cells, reflected at both ends.
std::vector<double> smoothed(std::span<const double> cells, double sd);

/// What a kernel's width should follow: the sd, unless a narrower peak stands out.
double finest_scale(std::span<const double> sorted);

std::vector<double> sorted_copy(std::span<const double> values);

}  // namespace inlier::figure
