// The data with the fitted curve, and the residuals below.
#pragma once

#include "figure/scene.hpp"

namespace inlier::figure {

/// One scene for each observation.
Figure fit_figure(std::span<const Scene> scenes);

/// The data with curves drawn from the prior.
Figure prior_figure(std::span<const Scene> scenes);

}  // namespace inlier::figure
