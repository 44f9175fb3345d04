// A fit of a problem that is already set up.
#pragma once

#include <chrono>

#include "defaults/complete.hpp"
#include "inlier/fit.hpp"
#include "model/problem.hpp"

namespace inlier::gpu {
class Queue;
}

namespace inlier::fitting {

using Clock = std::chrono::steady_clock;

/// The options are valid. Its `seconds` count from `began`.
Fit run_fit(const model::Problem& problem, const Model& model, const Options& options,
            Clock::time_point began = Clock::now(), const defaults::Completion& completion = {},
            gpu::Queue* gpu = nullptr);

}  // namespace inlier::fitting
