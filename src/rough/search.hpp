// The curves that fit some rows best, from many starts.
#pragma once

#include "rough/descent.hpp"
#include "rough/transits.hpp"

namespace inlier::rough {

/// A solution this much worse than the best has no weight.
inline constexpr double negligible_cost = 10;

/// Distinct solutions, the best first. Empty if the curves are nowhere finite.
std::vector<Solution> search(const Sample& sample, const Transits& transits, std::uint64_t seed,
                             const Workers& workers, std::uint64_t& evaluations);

/// Adds a solution in its place by cost, or counts it with one that it merely relabels.
void gather(const Sample& sample, std::vector<Solution>& solutions, Solution solution);

}  // namespace inlier::rough
