// Fits a mixture to weighted points, and finds which of its blobs belong together.
#pragma once

#include "sample/mixture.hpp"

namespace inlier::sampling {

/// Halves the points again and again, then keeps the cuts that pay for their parameters. Looking
/// ahead in this way finds a lattice of peaks, which no single cut improves. At an `overlap` of 0
/// the pieces must be apart to pay; at 0.27, cutting a normal distribution in two breaks even. The
/// weights add up to the number of independent points that they are worth.
std::vector<Blob> cut_into_blobs(const Points& points, const Vector& weights, double overlap);

/// One step of expectation-maximisation, which drops blobs that are left with too few points.
void refit(Mixture& mixture, const Points& points, const Vector& weights);

/// A number for each point, the same wherever a chain of overlapping blobs joins two.
Indices connected_groups(const Mixture& mixture, const Points& points);

}  // namespace inlier::sampling
