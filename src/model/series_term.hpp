// A Gaussian process with a `gp::series_input`, in linear time.
#pragma once

#include "model/process_term.hpp"

namespace inlier::model {

std::unique_ptr<ProcessTerm> series_term(const Problem& problem, const Observation& observation,
                                         const Rewrite& rewrite);

}  // namespace inlier::model
