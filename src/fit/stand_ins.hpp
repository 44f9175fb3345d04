// Values of the parameters that figures set beside a posterior, or in place of one.
#pragma once

#include "inlier/model.hpp"
#include "inlier/options.hpp"
#include "model/problem.hpp"
#include "support/workers.hpp"

namespace inlier::fitting {

/// Entry i holds coordinate i of every draw, as the parameters are written.
using OwnDraws = std::vector<std::vector<double>>;

/// Enough for a mean curve: one draw at the highest peak that a short search finds or, since a
/// hierarchy's peak is in the neck of its funnel, a short chain.
OwnDraws roughly_fitted(const model::Problem& problem, const Model& model, const Options& options);

/// The named expressions follow the coordinates. Throws `Error` if some curve depends on a flat
/// prior, or `require` keeps too little.
OwnDraws from_priors(const model::Problem& problem, std::uint64_t seed, const Workers& workers);

}  // namespace inlier::fitting
