// Likelihoods that trouble samplers, with evidences from closed forms or quadrature.
#pragma once

#include <string>

#include "inlier/inlier.hpp"

namespace inlier::test {

struct KnownEvidence {
  Likelihood likelihood;
  Model priors;
  double log_z = 0;
};

/// "gaussian_2" (or any other dimension), "shells", "eggbox", "spike_and_slab" or "plateau".
KnownEvidence known_evidence(const std::string& name);

}  // namespace inlier::test
