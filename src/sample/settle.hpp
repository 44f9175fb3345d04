// A start for chains on a swept target.
#pragma once

#include "sample/probe.hpp"

namespace inlier::sampling {

/// Alternates sweeps with climbs (stochastic expectation-maximisation). That takes a peak found
/// under guessed states to one under typical states, with the widths that NUTS will meet there.
/// True if those widths hardly change from sweep to sweep.
bool settle(Probe& probe, Whitening& peak, Random& random);

}  // namespace inlier::sampling
