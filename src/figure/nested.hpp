// A nested run, in six panels against the prior mass that it had left behind.
#pragma once

#include "inlier/figure.hpp"
#include "inlier/summary.hpp"

namespace inlier::figure {

Figure nested_figure(const DeadPoints& dead, const Evidence& evidence);

}  // namespace inlier::figure
