// What a sampler hands back.
#pragma once

#include <optional>
#include <vector>

#include "inlier/summary.hpp"

namespace inlier::fitting {

/// Everything is in the order of `reporter`.
struct Outcome {
  std::vector<Estimate> estimates;
  std::vector<std::vector<double>> draws;
  std::vector<DrawStatistics> statistics;
  std::vector<Mode> modes;
  std::vector<RowEstimates> swept_rows;  ///< As `Posterior::swept_rows`, if there are any.
  std::optional<Evidence> evidence;
  DeadPoints dead_points;
  SamplerSummary sampler;
  Verdict verdict;
  bool out_of_budget = false;
};

}  // namespace inlier::fitting
