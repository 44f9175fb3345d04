// Each row's outlier probability under each draw.
#pragma once

#include "figure/outliers.hpp"
#include "report/scene_rows.hpp"

namespace inlier::report {

/// With its prior chance too, if that is the row's own. Empty if there are too many rows.
std::vector<figure::RowDraws> violins_of(const Subject& subject, const Staged& staged);

}  // namespace inlier::report
