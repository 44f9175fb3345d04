// The evidence of a model whose rows have hidden states, and so no likelihood to nest.
#pragma once

#include "fit/job.hpp"
#include "fit/outcome.hpp"

namespace inlier::fitting {

/// Importance sampling around the outcome's draws, each point weighed by an unbiased estimate of
/// its likelihood. It sets the outcome's evidence and adds to its verdict.
void add_swept_evidence(Job& job, std::span<const RowEstimates> rows, Outcome& outcome);

}  // namespace inlier::fitting
