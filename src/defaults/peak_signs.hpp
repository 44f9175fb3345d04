// The peaks in a sum are nearly always all emission or all absorption.
#pragma once

#include "defaults/noise.hpp"

namespace inlier::defaults {

/// If the fit has peaks of both signs among the `missing` parameters, ranges that give them all the
/// sign of the data's largest feature. Otherwise empty.
Priors find_shared_peak_signs(const rough::RoughFit& fit, const std::set<std::string>& missing);

}  // namespace inlier::defaults
