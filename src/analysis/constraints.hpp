// Which ends of each parameter's interval the data set, and which its prior.
#pragma once

#include <array>
#include <map>

#include "inlier/summary.hpp"
#include "model/draw_batches.hpp"
#include "model/problem.hpp"

namespace inlier::analysis {

/// By a parameter's name, whether the likelihood fails to fall off below it, and above it.
using OpenEnds = std::map<std::string, std::array<bool, 2>>;

/// Sets `Estimate::constraint`, and gives a note for each parameter of a curve that leans on its
/// prior. `draws` and `estimates` start with the problem's coordinates.
Verdict assign_constraints(const model::Problem& problem, model::DrawColumns draws,
                           const OpenEnds& known_open_ends, std::span<Estimate> estimates);

}  // namespace inlier::analysis
