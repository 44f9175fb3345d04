// Priors for the parameters of the curves: flat, and bounded where the curve stops responding.
#pragma once

#include "defaults/complete.hpp"
#include "defaults/noise.hpp"
#include "inlier/summary.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::defaults {

/// For the parameters named in `missing`. `draft` gains the conditions that order like components.
void add_curve_priors(const rough::RoughFit& fit, const std::set<std::string>& missing,
                      std::uint64_t seed, const Workers& workers, Draft& draft, Priors& priors,
                      Completion& completion);

}  // namespace inlier::defaults
