// What every step of one fit shares.
#pragma once

#include <cstdint>

#include "fit/guide.hpp"
#include "fit/tracker.hpp"
#include "model/problem.hpp"

namespace inlier::gpu {
class Queue;
}

namespace inlier::fitting {

struct Job {
  const model::Problem& problem;
  const Options& options;
  const Workers& workers;
  Tracker& tracker;
  gpu::Queue* gpu = nullptr;
  std::shared_ptr<const Guide> guide = Guide::of(problem, options.seed, workers);  ///< May be null.
  std::uint64_t evaluations = guide ? guide->evaluations : 0;  ///< Over all attempts.
  std::optional<std::uint64_t> max_evaluations;  ///< For NUTS, below its usual budget.

  /// What holds in any coordinates.
  [[nodiscard]] model::Straightening centred(model::Straightening plain = {}) const {
    if (guide) plain.centres = guide->straightening.centres;
    return plain;
  }
};

}  // namespace inlier::fitting
