// A curve's mean and standard deviation in one row, unless a few wild draws would drag them.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace inlier::model {

/// Means over the draws, taken about a central draw so that a small spread survives a large offset.
struct DrawMoments {
  /// `find_centre` reads this many draws.
  static constexpr std::size_t centre_draw_count = 8;

  double centre = 0;
  double offset = 0;
  double absolute_offset = 0;
  double squared_offset = 0;

  [[nodiscard]] std::pair<double, double> get_mean_and_sd() const;
  /// Under heavy tails, the median and half the distance between the 16% and 84% points instead.
  /// Only then is `get_draws` called.
  [[nodiscard]] std::pair<double, double> summarise(
      const std::function<std::vector<double>()>& get_draws) const;
};

/// The median of a few evenly spaced draws.
double find_centre(std::span<const double> draws);

}  // namespace inlier::model
