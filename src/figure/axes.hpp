// Axes with round ticks whose labels fit.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "inlier/figure.hpp"

namespace inlier::figure {

/// Empty until it includes a finite value.
struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double span() const { return high - low; }
  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
  /// By this share of its span at each end.
  [[nodiscard]] Range widened(double share) const {
    return empty() ? *this : Range{low - share * span(), high + share * span()};
  }
  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};
/// Whether a fraction of an axis is in view.
inline bool inside(double fraction) { return Range{0, 1}.holds(fraction); }
Range range_of(std::span<const double> values);
/// Evenly spaced, with both ends.
std::vector<double> steps_over(Range range, std::size_t count, bool log = false);

struct AxisPlan {
  Range range;  ///< It may be empty or a single value.
  Text title;
  bool log = false;
  bool flipped = false;
  bool whole = false;                ///< Ticks only at whole numbers.
  bool tight = false;                ///< Labels of five characters or so, for a short axis.
  std::optional<double> title_room;  ///< If it is not the length of the axis.
};

/// No label reaches further than this past the end of its axis.
inline constexpr double overhang = 4;

Panel panel_of(double width, double height, const AxisPlan& x, const AxisPlan& y);
/// For an axis that the next panel explains.
void remove_lettering(Axis& axis);

}  // namespace inlier::figure
