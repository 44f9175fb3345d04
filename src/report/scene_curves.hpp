// Evaluates the curves of a scene.
#pragma once

#include "report/scene_rows.hpp"

namespace inlier::report {

/// The mean and its bands, if x settles them. `whole` adds some draws and the band of a new point.
/// This and the next return a note for the caption if they fail.
std::string add_posterior(Staged& staged, const Subject& subject, bool whole);

/// After `add_posterior`, for a model with outliers in it.
std::string add_trusting(std::span<Staged> all, const Subject& subject);

void add_prior(Staged& staged, const Subject& subject, const fitting::Drawn& prior);

}  // namespace inlier::report
