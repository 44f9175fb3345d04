// A parameter, as the figures of the posterior take it.
#pragma once

#include <span>

#include "inlier/figure.hpp"

namespace inlier::figure {

struct Variable {
  Text label;
  std::span<const double> draws;  ///< Chain after chain, and all finite.
  double r_hat = 0;
  double ess = 0;
};

}  // namespace inlier::figure
