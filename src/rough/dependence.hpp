// Whether residuals are correlated along an input, and how far that widens the parameters' errors.
#pragma once

#include <cmath>
#include "rough/statistics.hpp"

namespace inlier::rough {

struct Dependence {
  struct Hypothesis {
    double log_bayes_factor = -HUGE_VAL;  ///< Against independent residuals.
    /// The mean ratio, over the parameters, of the sandwich variance to that for independent
    /// residuals of unit variance.
    double variance_inflation = 1;
  };
  Hypothesis shared;  ///< Rows with the same input share an offset.
  Hypothesis serial;  ///< An Ornstein–Uhlenbeck process runs along the input.
};

/// `input` is in ascending order. `residuals`, and each row of `jacobian`, are divided by the row's
/// standard deviation. `span` is the range of one series; `input` may hold several, far apart.
Dependence estimate_dependence(const Array& input, double span, const Matrix& jacobian,
                               const Array& residuals);

}  // namespace inlier::rough
