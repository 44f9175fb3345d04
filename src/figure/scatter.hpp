// A scene's rows as points: coloured, ringed, thinned where they crowd, and arrows where far off.
#pragma once

#include "figure/layout.hpp"
#include "figure/scene.hpp"

namespace inlier::figure {

struct ScatterStyle {
  bool error_bars = true;
  bool relative_bars = false;  ///< As shares of the fitted value.
  bool row_numbers = false;    ///< Beside the flagged rows, if they are few.
  bool muted = false;          ///< All grey, behind curves that need the colours.
  double coarseness = 1;       ///< Enlarges the spots, where a figure has many panels.
};

/// With `y` for their heights. Returns the keys to what it drew.
std::vector<Key> add_scatter(Panel& panel, const Scene& scene, std::span<const double> y,
                             const ScatterStyle& style = {});

/// Adds the points of the rows in view to `mark`, at most one to a cell of this size.
void add_rows(Panel& panel, const Scene& scene, std::span<const double> y, double cell, Mark mark);

/// For a caption, if some rows have no x.
std::string note_on_unplaced(std::span<const Scene> scenes);

}  // namespace inlier::figure
