// Priors for the timing of a transit. Its shape leaves several parameters all but free, and a
// profile that they have to follow stops far too soon.
#pragma once

#include <set>

#include "defaults/noise.hpp"
#include "inlier/summary.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::defaults {

/// Those that get one are taken out of `missing`.
void add_transit_priors(const rough::RoughFit& fit, std::set<std::string>& missing, Priors& priors,
                        Verdict& verdict);

}  // namespace inlier::defaults
