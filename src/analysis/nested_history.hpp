// How a nested run went, worked out from its dead points.
#pragma once

#include "inlier/summary.hpp"

namespace inlier::analysis {

/// X is the prior mass that is still enclosed.
struct NestedHistory {
  NestedHistory(const DeadPoints& dead, const Evidence& evidence);

  /// These have a value for each dead point.
  std::vector<double> log_volume;  ///< log X.
  std::vector<double> live;
  std::vector<double> share;  ///< L·dX/Z.

  /// These have one for each round of births, or none if its calls were not recorded.
  std::vector<double> round_log_volume;
  std::vector<double> round_efficiency;  ///< Points born for each likelihood call.
};

}  // namespace inlier::analysis
