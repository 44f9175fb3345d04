// Second solutions for single elements of a vector. Under outlier-proof noise, a group whose rows
// disagree can follow either side. Each such group doubles the number of peaks, so they cannot be
// found by whole starts; but given the rest, every element can be tried elsewhere at once.
#pragma once

#include <vector>

#include "model/coordinates.hpp"
#include "model/problem.hpp"
#include "sample/whitening.hpp"
#include "support/workers.hpp"

namespace inlier::fitting {

struct Alternative {
  Eigen::Index coordinate = 0;
  double shift = 0;
  double gain = 0;  ///< In log density, if this element alone moves.
};

/// Places higher than the peak, or far from it and not much lower, where an element meets one of
/// its rows.
std::vector<Alternative> element_alternatives(const model::Problem& problem,
                                              model::Coordinates& coordinates,
                                              const sampling::Whitening& peak,
                                              const Workers& workers);

/// The peak with each element moved to its best alternative, if any is better; else nothing.
sampling::Matrix improved_by(const std::vector<Alternative>& alternatives,
                             const sampling::Vector& peak);

}  // namespace inlier::fitting
