// A user's likelihood function as a term of the density.
#pragma once

#include "model/joint_term.hpp"

namespace inlier::model {

std::unique_ptr<JointTerm> function_term(const Problem& problem, std::size_t width,
                                         const Rewrite& rewrite);

}  // namespace inlier::model
