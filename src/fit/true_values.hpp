// The parameters of one simulation.
#pragma once

#include <map>

#include "model/problem.hpp"
#include "support/random.hpp"
#include "support/workers.hpp"

namespace inlier::fitting {

using NamedValues = std::map<std::string, double>;

/// By coordinate. Each takes its value from `set`, or else from `otherwise`, or else from its prior
/// given those. Fails on a name in `set` that is no parameter, and on one that has no value to
/// take.
std::vector<double> true_values(const model::Problem& problem, const NamedValues& set,
                                const NamedValues& otherwise, sampling::Random& random,
                                const Workers& workers);

}  // namespace inlier::fitting
