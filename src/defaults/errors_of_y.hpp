// The quoted error of an observation's left side.
#pragma once

#include "defaults/error_columns.hpp"
#include "inlier/options.hpp"
#include "model/problem.hpp"

namespace inlier::defaults {

/// From the options or by the columns' names, carried through any transform. `problem` is the model
/// with any noise at all.
std::optional<ErrorBar> error_of_left(const model::Problem& problem, std::size_t observation,
                                      const Defaults& choices, Verdict& verdict);

}  // namespace inlier::defaults
