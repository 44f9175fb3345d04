// Fewer points that draw the same picture.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "inlier/figure.hpp"

namespace inlier::figure {

struct Spot {
  std::size_t row = 0;
  std::size_t count = 1;  ///< Of the rows that it stands for.
};

/// Keeps the first row that falls in each square cell of a panel.
class CellGrid {
 public:
  /// With a `cell` of 0 it keeps every row.
  CellGrid(const Panel& panel, double cell);

  /// At these fractions of the axes, from 0 to 1.
  void add(std::size_t row, double across, double up);
  [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }

 private:
  double columns_ = 0;
  double rows_ = 0;
  std::vector<std::uint32_t> spot_numbers_;  ///< From 1; 0 for an empty cell.
  std::vector<Spot> spots_;
};

/// Of each stretch of a line within one pixel across, only its lowest and highest points.
Mark thinned(const Mark& line, const Panel& panel);

/// The area between two edges wherever both are finite, as wide within each pixel as it ever is.
Mark band(std::string role, const Panel& panel, std::span<const double> x,
          std::span<const double> low, std::span<const double> high, Colour fill);

}  // namespace inlier::figure
