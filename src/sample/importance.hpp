// Sharpens an evidence by importance sampling from a mixture fitted to the posterior.
#pragma once

#include <cstdint>
#include <functional>

#include "sample/mixture.hpp"
#include "sample/weights.hpp"

namespace inlier::sampling {

struct ImportanceSettings {
  double target_error = 0.01;
  double least_ess = 0;
  std::uint64_t seed = 0;
  std::uint64_t most_evaluations = 0;
  std::vector<Blob> peaks;                  ///< Known from elsewhere, in case the sample lacks one.
  std::function<void(double)> on_progress;  ///< Given a rough fraction, if set.
};

struct ImportanceRun {
  double log_z = minus_infinity;
  double error = infinity;
  double pareto_k = infinity;
  Weighted posterior;
  std::uint64_t evaluations = 0;
};

Mixture mixture_around(const Weighted& posterior, Random& random);

/// Pilot runs improve the mixture. The estimate comes from one run with it frozen.
ImportanceRun importance_sampling(const Integrand& integrand, const Weighted& posterior,
                                  const ImportanceSettings& settings, const Workers& workers);

}  // namespace inlier::sampling
