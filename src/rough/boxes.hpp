// Box least squares (Kovács, Zucker and Mazeh 2002): dips that come back at a fixed period.
#pragma once

#include <vector>

#include "rough/statistics.hpp"
#include "support/workers.hpp"

namespace inlier::rough {

struct Box {
  double period = 0;
  double middle = 0;  ///< Of one dip.
  double width = 0;
  double depth = 0;
  double gain = 0;  ///< The squares that it explains.
};

/// The best few with distinct periods, the best first. `times` ascend, and are not all equal. The
/// wider the range of periods, the coarser the search, which keeps its cost within a bound.
std::vector<Box> find_boxes(const Array& times, const Array& values, double shortest,
                            double longest, const Workers& workers);

}  // namespace inlier::rough
