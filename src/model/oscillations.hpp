// The parameters that stand inside a sine, cosine or tangent, or set the period of a kernel.
#pragma once

#include <vector>

#include "model/definition.hpp"

namespace inlier::model {

struct Oscillation {
  std::size_t observation = 0;
  Expr argument;
  std::vector<std::size_t>
      frequencies;                  ///< Unknowns that move the argument differently in each row.
  std::vector<std::size_t> phases;  ///< Those that shift it alike in all, in proportion.
};

/// Only single parameters are listed.
std::vector<Oscillation> oscillations(const Definition& definition);

}  // namespace inlier::model
