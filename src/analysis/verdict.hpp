// Decides whether a fit can be trusted, and says why in plain words.
#pragma once

#include <optional>
#include <span>

#include "inlier/summary.hpp"

namespace inlier::analysis {

inline constexpr double highest_r_hat = 1.01;
/// Below this, R-hat and the ESS are themselves unreliable (Vehtari et al. 2021).
inline constexpr double least_trusted_ess = 400;
/// Closer peaks are bumps on one solution. The two halves of even a flat distribution are 2.5
/// apart.
inline constexpr double distinct_in_sds = 3;

/// The worst diagnostics among some estimates. Constant and non-finite named expressions have none.
struct Convergence {
  double least_ess = std::numeric_limits<double>::infinity();
  double largest_r_hat = 0;

  [[nodiscard]] bool reaches(double ess) const {
    return least_ess >= ess && largest_r_hat < highest_r_hat;
  }
};
Convergence convergence(std::span<const Estimate> estimates);

/// The reported number that best tells two modes apart.
struct Gap {
  std::size_t index = 0;
  double sds = 0;
};
Gap widest_gap(const Mode& a, const Mode& b);

struct Findings {
  std::span<const Estimate> estimates;
  std::span<const Mode> modes;
  SamplerSummary sampler;
  std::optional<double> ess_target;      ///< Unset if the user fixed the number of draws.
  std::size_t longest_trajectories = 0;  ///< Draws whose tree reached the depth limit.
  bool out_of_budget = false;
  bool has_flat_prior = false;
  bool may_jump = false;
  double missed_weight = 0;  ///< Of the modes that the chains did not reach.
  bool relabelled_modes = false;
  bool covered_all_periods = true;
  int starts = 0;
  int confirming_starts = 0;
};

/// For draws from NUTS.
Verdict judge(const Findings& findings);
/// The part of that which holds for any sampler: the modes, the search and what has no summary.
Verdict judge_posterior(const Findings& findings);

}  // namespace inlier::analysis
