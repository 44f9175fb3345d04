// Uphill by L-BFGS.
#pragma once

#include "sample/probe.hpp"

namespace inlier::sampling {

/// Moves the centre to the highest point found and returns the log density there. The first step
/// tried is `first_step` long in whitened units; it stops when the whitened gradient is below
/// `tolerance`.
double climb(Probe& probe, Whitening& whitening, double first_step, int iterations,
             double tolerance);

}  // namespace inlier::sampling
