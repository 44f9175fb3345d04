// What a Gaussian process leaves out.
#pragma once

#include "defaults/draft.hpp"
#include "model/problem.hpp"

namespace inlier::defaults {

/// Names a parameter for each setting that a kernel lacks, and a mean for an observation that is
/// nothing but processes.
void name_kernel_settings(Draft& draft);

/// Adds a prior for each parameter that is a setting of a kernel, or such a mean.
void add_kernel_priors(const model::Problem& problem, std::map<std::string, std::string>& priors);

}  // namespace inlier::defaults
