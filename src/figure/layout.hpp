// Puts panels in rows and columns, with room for their lettering and a legend above.
#pragma once

#include "inlier/figure.hpp"

namespace inlier::figure {

/// That of a panel that fills a figure. With its margins it spans a journal's page.
inline constexpr double full_width = 560;
inline constexpr double tick_length = 4;

/// How far outside the frame an axis's labels begin.
inline constexpr double to_labels = tick_length + 3;

/// One entry of a legend. Only the kind and style of a sample count.
struct Key {
  Text label;
  std::vector<Mark> samples;  ///< Side by side.
};

/// Passes over those that the legend already has.
void add_keys(std::vector<Key>& legend, std::vector<Key> keys);

/// A row may be short, and then a title below may reach into the space that it leaves.
using Rows = std::vector<std::vector<Panel>>;
Figure arranged(std::string name, std::string caption, Rows rows,
                const std::vector<Key>& legend = {});

/// A line below everything else.
void add_warning(Figure& figure, std::string_view warning);

}  // namespace inlier::figure
