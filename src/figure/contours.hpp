// Smooth regions that hold given shares of a pair of parameters' draws.
#pragma once

#include <span>
#include <vector>

#include "figure/axes.hpp"

namespace inlier::figure {

/// A kernel estimate, on a grid that is sheared to follow the pair's correlation.
class PairDensity {
 public:
  /// Only draws near the two ranges count towards the shape.
  PairDensity(std::span<const double> x, std::span<const double> y, Range x_range, Range y_range);

  /// The density above which this share of the draws lie. Smoothing widens an estimate, so a level
  /// taken from its own mass would enclose too many.
  [[nodiscard]] double level_holding(double share) const;
  [[nodiscard]] double at_draw(std::size_t draw) const { return at_draws_[draw]; }
  /// Adds the closed curves at that level to an area.
  void trace(double level, Mark& area) const;

 private:
  static constexpr std::size_t side = 72;

  /// Grid position = (value − origin)/step.
  struct Ruler {
    double origin = 0;
    double step = 1;
    double kernel = 1;  ///< In steps.
  };
  static Ruler ruler_for(std::span<const double> values);
  void smooth();

  double slope_ = 0;  ///< The grid's second direction is y − slope·(x − centre).
  double centre_ = 0;
  Ruler across_;
  Ruler up_;
  std::vector<double> grid_;  ///< [row * side + column], and zero on the border.
  std::vector<double> at_draws_;
};

}  // namespace inlier::figure
