// The weighted samples of an evidence run as a posterior: equal draws, summaries and modes.
#pragma once

#include "fit/evidence_run.hpp"
#include "fit/outcome.hpp"

namespace inlier::fitting {

/// Its verdict is on the posterior alone, and it leaves the evidence out.
Outcome nested_outcome(Job& job, EvidenceRun& run);

}  // namespace inlier::fitting
