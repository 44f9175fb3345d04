// The warm-up schedule: when the metric and the step size are updated.
#pragma once

#include <optional>

#include "sample/chains.hpp"

namespace inlier::sampling {

struct WarmUp {
  double target_acceptance = 0.8;
  /// Per chain. If unset, windows double in length until the metric stops changing.
  std::optional<std::size_t> draws;
  std::size_t first_window = 25;
  /// Allowed once the metric is fixed, since draws from several peaks would stretch it.
  std::vector<Offset> jumps;
};

/// Returns the draws that each chain spent.
std::size_t warm_up(Chains& chains, const WarmUp& settings);

}  // namespace inlier::sampling
