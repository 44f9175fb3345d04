// Reports each angle on the turn that keeps its draws together.
#pragma once

#include "fit/job.hpp"
#include "fit/outcome.hpp"

namespace inlier::fitting {

/// Moves draws by whole turns where that narrows them, and redoes all that is made of them.
void recentre_angles(const Job& job, Outcome& outcome);

}  // namespace inlier::fitting
