// What the rows say of the model, once it is fitted.
#pragma once

#include "analysis/residuals.hpp"

namespace inlier::analysis {

Verdict judge_residuals(const Residuals& residuals, const GoodnessOfFit& goodness);

}  // namespace inlier::analysis
