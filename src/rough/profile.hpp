// How far a nonlinear parameter can move, the others following, before the fit is lost or the curve
// stops responding.
#pragma once

#include "rough/guesses.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::rough {

struct Edge {
  double value = 0;
  double drop = 0;        ///< In log-likelihood, from the solution.
  bool is_limit = false;  ///< Of the values that the parameter may take at all.
  /// How many standard deviations a flat prior would move the parameter this way, against
  /// Jeffreys's.
  double shift = 0;
  /// The largest size of each slot on the way, while the fit was plausible. It may be empty.
  Vector extent;
};

struct Reach {
  bool flat_prior = true;    ///< Or else Jeffreys's, which overweights nothing.
  double enough = infinity;  ///< No drop is followed further.
  /// An edge at which the fit is still plausible moves out to where the curve stops responding.
  bool to_saturation = false;
};

/// The lower edge, then the upper.
std::array<Edge, 2> edges_of(const Sample& sample, const Solution& solution, const Role& role,
                             const Workers& workers, Reach reach);

}  // namespace inlier::rough
