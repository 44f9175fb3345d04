// Whether two peaks are one solution under other labels: components swapped, a sign flipped, or a
// phase turned. Two that merely give the same curve, like the roots of a quadratic, are not.
#pragma once

#include <vector>

#include "inlier/summary.hpp"
#include "model/coordinates.hpp"
#include "model/vector_function.hpp"
#include "sample/whitening.hpp"

namespace inlier::fitting {

class Relabelling {
 public:
  struct Peak {
    const sampling::Vector& position;
    const Mode& reported;
  };

  Relabelling(const model::Problem& problem, model::Coordinates& coordinates,
              const Workers& workers);

  bool same(const Peak& a, const Peak& b);

 private:
  model::VectorFunction likelihood_by_row_;
  std::vector<bool> follows_labels_;  ///< By coordinate: a phase or a mixture's weight.
};

}  // namespace inlier::fitting
