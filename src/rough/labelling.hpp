// One choice among parameters that give the very same curve.
#pragma once

#include "rough/descent.hpp"

namespace inlier::rough {

/// Prefers positive values, a phase within half a turn of zero, and like components in ascending
/// order. Each change is tried, and kept only if the curve stays as it was.
void relabel(const Sample& sample, Solution& solution, const Workers& workers);

using SlotPairs = std::vector<std::pair<Index, Index>>;

/// For each two components that could be exchanged, the nonlinear slots that correspond.
std::vector<SlotPairs> exchangeable(const Sample& sample, Solution solution,
                                    const Workers& workers);

}  // namespace inlier::rough
