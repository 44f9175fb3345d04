// The chains: their traces, and the rank plots of Vehtari et al. 2021.
#pragma once

#include "figure/variable.hpp"
#include "inlier/summary.hpp"

namespace inlier::figure {

Figure trace_figure(std::span<const Variable> variables, std::size_t chains,
                    std::span<const DrawStatistics> statistics);

}  // namespace inlier::figure
