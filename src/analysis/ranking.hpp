// Differences between fitted models, their probabilities, and what to conclude.
#pragma once

#include <cstdint>
#include <span>

#include "inlier/compare.hpp"

namespace inlier::analysis {

/// `evidences` has one for each model, or none. Fills in all that compares them.
void rank(Comparison& comparison, std::span<const Evidence> evidences,
          const std::vector<bool>& fitted, std::uint64_t seed);

/// In log Z, or else in elpd.
double least_decisive_lead(bool by_evidence);

/// The models' positions, the best first.
std::vector<std::size_t> ranked(const Comparison& comparison);

}  // namespace inlier::analysis
