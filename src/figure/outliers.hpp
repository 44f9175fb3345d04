// Each row's probability of being an outlier.
#pragma once

#include "figure/scene.hpp"

namespace inlier::figure {

/// Longer tables are drawn as points against x.
inline constexpr std::size_t most_violins = 100;

/// A probability that each draw gives to each row.
struct RowDraws {
  Text title;
  bool of_outlier = true;                   ///< Or else the row's own prior chance, p[row].
  std::vector<std::vector<double>> by_row;  ///< For the rows that the scene has, in order.
};

/// `draws` has the violins of each scene, or none if it has too many rows. If `named`, each has its
/// name above it.
Figure outliers_figure(std::span<const Scene> scenes, std::span<const std::vector<RowDraws>> draws,
                       bool named);

/// The same panel as for a long table, still empty but for its line at one half.
Panel probability_panel(double height, const AxisPlan& across, Text title);

}  // namespace inlier::figure
