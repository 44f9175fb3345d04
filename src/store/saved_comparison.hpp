// The folder that a comparison is saved in: its own page, and a saved fit for each model.
#pragma once

#include "inlier/compare.hpp"

namespace inlier::store {

/// A distinct name for each model, of letters, digits, hyphens and underscores.
std::vector<std::string> plain_names_of(const Comparison& comparison);

}  // namespace inlier::store
