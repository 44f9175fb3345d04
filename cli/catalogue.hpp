// fit and compare with --by or --by-file.
#pragma once

#include "arguments.hpp"

namespace inlier::cli {

/// Whether every group is sound.
bool run_catalogue(const Arguments& arguments, std::span<const Model> models);

}  // namespace inlier::cli
