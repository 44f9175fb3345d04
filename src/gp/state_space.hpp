// Kernels of one input as linear stochastic differential equations (Särkkä and Solin 2019, ch. 12).
//
// The state is scaled so that its stationary covariance is the identity. A step is then
// x ← F·x + N(0, I − F·Fᵀ), which the transition F describes alone, and a row sees hᵀx.
#pragma once

#include <array>

#include "gp/kernel.hpp"

namespace inlier::gp {

/// Those that the solver is compiled for. A state is padded to the next with idle numbers.
inline constexpr std::array<std::size_t, 8> state_sizes = {1, 2, 3, 4, 6, 8, 12, 16};
inline constexpr std::size_t largest_state = state_sizes.back();

/// The input that all the kernels share. Unset unless they are Matérn or SHO kernels, that input
/// holds no parameter, they have the same groups, and their state is at most `largest_state`.
Expr series_input(std::span<const Process> processes);

/// These three need a `series_input`.
std::size_t state_size(std::span<const Process> processes);
/// F over a gap in the input, column after column.
std::vector<Expr> transition(std::span<const Process> processes, Expr gap);
/// The h of a row that sees the sum of `seen`, whose curves are among those of `processes`.
std::vector<Expr> loadings(std::span<const Process> processes, std::span<const Process> seen);

}  // namespace inlier::gp
