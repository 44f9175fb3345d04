// Where chains begin if rows have hidden states.
#pragma once

#include "fit/job.hpp"
#include "fit/posterior.hpp"
#include "sample/whitening.hpp"

namespace inlier::fitting {

struct Start {
  std::unique_ptr<const Posterior> posterior;
  sampling::Whitening peak;
  bool steady = true;  ///< No sweep changes the curvature by much.
};

/// A process may grow rough enough to follow flares, and then holds them as good; or stay smooth,
/// and hold them as bad. Sweeps seldom cross between the two. So this tries the peak that the
/// search found with more and more rows hidden after each step in the data, and keeps the heaviest.
Start swept_start(Job& job, model::Coordinates& coordinates, Start found);

/// Coordinates whose curvature changes little with the number of outliers. Empty if none is swept.
model::Straightening straightening_for_sweeps(const model::Problem& problem);

}  // namespace inlier::fitting
