// Chi-square, the deviance, R² and the RMSE of one observation.
#pragma once

#include "analysis/residuals.hpp"

namespace inlier::analysis {

GoodnessOfFit compute_goodness_of_fit(const Residuals& residuals);

}  // namespace inlier::analysis
