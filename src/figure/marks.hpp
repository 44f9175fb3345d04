// The marks that figures are made of.
#pragma once

#include <limits>
#include <span>

#include "figure/palette.hpp"
#include "inlier/figure.hpp"

namespace inlier::figure {

inline constexpr double gap_in_line = std::numeric_limits<double>::quiet_NaN();

Mark line(std::string role, std::span<const double> x, std::span<const double> y, Style style);
/// These two have no points yet.
Mark area(std::string role, Style style);
Mark points(std::string role, Marker marker, double size, Style style);
Mark lettering(double x, double y, Text text, Anchor anchor, Colour colour = ink,
               double size = tick_size);
/// Across a whole panel.
Mark level_line(std::string role, const Panel& panel, double y, Style style);
Mark upright_line(std::string role, const Panel& panel, double x, Style style);

void add_point(Mark& mark, double x, double y);
void add_segment(Mark& mark, double x0, double y0, double x1, double y1);
void add_box(Mark& mark, double x0, double y0, double x1, double y1);

/// A panel with no frame, whose units are pixels from its top left.
Panel canvas(double width, double height);

}  // namespace inlier::figure
