// How badly a curve fits: by normal noise or, if robust, by a fixed mixture of it with a Cauchy.
#pragma once

#include "rough/statistics.hpp"

namespace inlier::rough {

struct Loss {
  /// `squares` are the squared residuals in standard deviations. A row whose `trusted` is 1
  /// cannot be an outlier.
  Loss(const Array& squares, bool robust, const Array& trusted);

  double cost = 0;  ///< Minus the log-likelihood, without the part that is the scale's.
  Array weights;    ///< Least squares with these lowers the cost.
};

}  // namespace inlier::rough
