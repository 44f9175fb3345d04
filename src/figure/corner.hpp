// Each parameter's marginal, and each pair's contours.
#pragma once

#include "figure/variable.hpp"

namespace inlier::figure {

Figure corner_figure(std::span<const Variable> variables);

}  // namespace inlier::figure
