// An observation's curve and noise to the terms of its likelihood.
#pragma once

#include "model/definition.hpp"

namespace inlier::model {

/// Sets its terms, its requirements and its outlier probability. `left` is where its left side is.
void lower_likelihood(const Definition& definition, Observation& observation, Span left);

}  // namespace inlier::model
