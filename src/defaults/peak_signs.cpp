#include "defaults/peak_signs.hpp"

#include <algorithm>

#include "graph/slopes.hpp"
#include "rough/guesses.hpp"

namespace inlier::defaults {

Priors find_shared_peak_signs(const rough::RoughFit& fit, const std::set<std::string>& missing) {
  const rough::Curves& curves = *fit.sample.curves;
  if (curves.parts.size() > 1 || curves.linear < 2) return {};
  const rough::Solution& best = fit.solutions.front();
  const std::vector<rough::Role> roles = roles_of(curves);
  const rough::Array curve = fit.sample.observed - best.residuals;
  const double skew = (curve - rough::median(curve)).cube().sum();
  Priors ranges;
  std::set<bool> signs;
  for (rough::Index i = 0; i < curves.linear; ++i) {
    const model::Unknown& amplitude = curves.unknown(i);
    const graph::Expr profile = slope(curves.parts.front().curve, amplitude.leaf);
    const auto is_centre = [&](const rough::Role& role) {
      return role.is_place() && reads(profile, curves.unknown(role.slot).leaf);
    };
    if (amplitude.is_vector() || !missing.contains(amplitude.name) ||
        std::ranges::none_of(roles, is_centre))
      continue;
    // The formula may subtract the peak.
    const bool is_upright = rough::values_at(curves.problem, profile, fit.sample.rows_of(0),
                                             curves.parameters(best.position))
                                .sum() > 0;
    signs.insert((best.position[i] > 0) == is_upright);
    ranges[amplitude.name] =
        (skew > 0) == is_upright ? "truncated(flat(), low=0)" : "truncated(flat(), high=0)";
  }
  return signs.size() > 1 ? ranges : Priors();
}

}  // namespace inlier::defaults
