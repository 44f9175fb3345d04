// Which solver an observation's Gaussian processes get.
#pragma once

#include "model/problem.hpp"

namespace inlier::model {

struct ProcessPlan {
  /// Fails if the rows are too many for any solver.
  static ProcessPlan of(const Problem& problem, const Observation& observation);

  bool is_series = false;  ///< Solved in linear time; otherwise it is dense.
  std::size_t widest = 1;  ///< Parameter sets that are worth solving side by side.
};

}  // namespace inlier::model
