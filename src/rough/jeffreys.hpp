// Jeffreys's prior for the parameters of the curves: √det(JᵀJ), where J holds the curves' slopes by
// them. It weighs each curve alike however it is written, so it gives a plateau nothing.
#pragma once

#include "model/joint_term.hpp"
#include "rough/sample.hpp"

namespace inlier::rough {

/// J has up to 200 rows of each part, evenly spread along its first input.
RowChoice rows_for_jeffreys(const Curves& curves);

/// Null if no parameter has that prior. It takes one position at a time.
std::unique_ptr<model::JointTerm> jeffreys_term(const model::Problem& problem,
                                                model::ExtendedData& extended,
                                                const model::Rewrite& rewrite);

/// What such a term takes the determinant of: the program's row results, each row times its weight.
struct WeightedSlopes {
  const graph::Program& program;
  const simd::BoundProgram& bound;
  std::span<const double> weights;  ///< Of each plate's rows in turn.
  std::size_t columns = 0;
};
WeightedSlopes slopes_of(const model::JointTerm& jeffreys);

}  // namespace inlier::rough
