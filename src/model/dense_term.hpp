// A Gaussian process with any kernel, by factorising its covariance.
#pragma once

#include "model/process_term.hpp"

namespace inlier::model {

std::unique_ptr<ProcessTerm> dense_term(const Problem& problem, const Observation& observation,
                                        ExtendedData& extended, std::size_t width,
                                        const Rewrite& rewrite);

}  // namespace inlier::model
