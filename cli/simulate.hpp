// inlier simulate
#pragma once

#include "arguments.hpp"

namespace inlier::cli {

bool run_simulate(const Arguments& arguments);

}  // namespace inlier::cli
