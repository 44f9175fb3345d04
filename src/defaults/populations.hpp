// The populations of the true values behind measured inputs.
#pragma once

#include "defaults/draft.hpp"
#include "model/problem.hpp"

namespace inlier::defaults {

/// Names a mean and a standard deviation for each `measured` that lacks them. Where the curve has
/// other inputs the mean follows them, or their correlation with this one would bias every slope.
/// `definition`, of the model with any populations, tells what those inputs are; it may be null.
void name_populations(Draft& draft, const model::Definition* definition);

void add_population_priors(const model::Problem& problem,
                           std::map<std::string, std::string>& priors);

}  // namespace inlier::defaults
