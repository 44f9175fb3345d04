// New data from the model, at the rows that were fitted.
#pragma once

#include "model/curve_draws.hpp"
#include "support/random.hpp"

namespace inlier::analysis {

/// A term at the rows of an observation's plate, at [row * draws + draw]. A process follows the
/// data only if `conditioned`.
std::vector<double> drawn_curves(const model::Problem& problem,
                                 const model::Observation& observation, const model::Term& term,
                                 const model::Fitted& fitted, bool conditioned,
                                 sampling::Random& random, const Workers& workers);

/// Turns such values of the whole curve into points with this noise: the observation's, or a
/// component of it.
void add_noise(const model::Problem& problem, const model::Observation& observation,
               const graph::Distribution& noise, const model::Fitted& fitted,
               std::span<double> values, sampling::Random& random, const Workers& workers);

/// A value of the left side for each row of its plate and each draw, at [row * draws + draw], with
/// outliers among them. A process follows the data only if `conditioned`. Empty where inputs are
/// `measured`, or the noise is no distribution to draw from.
std::vector<double> replicates(const model::Problem& problem, const model::Observation& observation,
                               const model::Fitted& fitted, bool conditioned,
                               sampling::Random random, const Workers& workers);

}  // namespace inlier::analysis
