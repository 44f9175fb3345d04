#include "figure/contours.hpp"

#include <algorithm>
#include <array>

#include "analysis/summariser.hpp"
#include "figure/marks.hpp"
#include "figure/smoothing.hpp"

namespace inlier::figure {
namespace {

// Scott's rule has 1, for independent draws; a chain's are fewer in effect.
constexpr double smoothness = 1.4;
constexpr double weakest_shear = 0.5;

// Of y on x, or 0 if the correlation is too weak to need it.
double slope_of(std::span<const double> x, std::span<const double> y) {
  const analysis::Spread across = analysis::spread(x);
  const analysis::Spread up = analysis::spread(y);
  double correlation = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    correlation += (x[i] - across.mean) / across.sd * ((y[i] - up.mean) / up.sd);
  }
  correlation /= static_cast<double>(x.size()) - 1;
  return std::abs(correlation) > weakest_shear ? correlation * up.sd / across.sd : 0;
}

}  // namespace

PairDensity::Ruler PairDensity::ruler_for(std::span<const double> values) {
  const std::vector<double> sorted = sorted_copy(values);
  const Range bulk = bulk_of(sorted);
  // Where one parameter fixes the other, only rounding is left.
  const double least = 1e-14 * (std::abs(bulk.low) + std::abs(bulk.high)) + 1e-300;
  const double kernel =
      smoothness * finest_scale(sorted) * std::pow(static_cast<double>(sorted.size()), -1.0 / 6);
  const double margin = std::max({2 * kernel, 0.05 * bulk.span(), least});
  const double step = (bulk.span() + 2 * margin) / (side - 1);
  return {bulk.low - margin, step, std::max(kernel / step, 0.8)};
}

PairDensity::PairDensity(std::span<const double> x, std::span<const double> y, Range x_range,
                         Range y_range)
    : grid_(side * side), at_draws_(x.size()) {
  std::vector<double> near_x;
  std::vector<double> near_y;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!x_range.holds(x[i]) || !y_range.holds(y[i])) continue;
    near_x.push_back(x[i]);
    near_y.push_back(y[i]);
  }
  if (near_x.size() < 2) return;
  slope_ = slope_of(near_x, near_y);
  centre_ = near_x.front();
  for (std::size_t i = 0; i < near_x.size(); ++i) near_y[i] -= slope_ * (near_x[i] - centre_);
  across_ = ruler_for(near_x);
  up_ = ruler_for(near_y);

  // Each draw shares itself among its cell's corners, and later reads them with the same weights.
  const auto for_each_corner = [&](auto visit) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double u = (x[i] - across_.origin) / across_.step;
      const double v = (y[i] - slope_ * (x[i] - centre_) - up_.origin) / up_.step;
      const bool on_grid = u >= 0 && u < side - 1 && v >= 0 && v < side - 1;
      if (!on_grid) continue;
      const auto column = static_cast<std::size_t>(u);
      const auto row = static_cast<std::size_t>(v);
      const double right = u - static_cast<double>(column);
      const double above = v - static_cast<double>(row);
      double* corner = &grid_[row * side + column];
      visit(i, corner[0], (1 - right) * (1 - above));
      visit(i, corner[1], right * (1 - above));
      visit(i, corner[side], (1 - right) * above);
      visit(i, corner[side + 1], right * above);
    }
  };
  for_each_corner([](std::size_t /*draw*/, double& node, double weight) { node += weight; });
  smooth();
  for_each_corner(
      [&](std::size_t draw, double node, double weight) { at_draws_[draw] += weight * node; });
}

// Each pass smooths the rows and transposes.
void PairDensity::smooth() {
  for (const double kernel : {across_.kernel, up_.kernel}) {
    std::vector<double> turned(grid_.size());
    for (std::size_t row = 0; row < side; ++row) {
      const std::vector<double> cells =
          smoothed(std::span(grid_).subspan(row * side, side), kernel);
      for (std::size_t i = 1; i + 1 < side; ++i) turned[i * side + row] = cells[i];
    }
    grid_ = std::move(turned);
  }
}

double PairDensity::level_holding(double share) const {
  return std::max(analysis::quantile(sorted_copy(at_draws_), 1 - share),
                  1e-4 * std::ranges::max(grid_));
}

// Marching squares, as a walk: an edge from a node inside to a node outside moves on to the next
// such edge of the cell on its left. Every curve crosses some edge that points right.
void PairDensity::trace(double level, Mark& area) const {
  constexpr auto row = static_cast<std::ptrdiff_t>(side);
  constexpr std::array<std::ptrdiff_t, 4> steps = {1, row, -1, -row};
  const auto height = [&](std::ptrdiff_t node) { return grid_[static_cast<std::size_t>(node)]; };
  std::vector<bool> crossed(grid_.size());
  for (std::ptrdiff_t start = 0; start + 1 < std::ssize(grid_); ++start) {
    if (crossed[start] || height(start) <= level || height(start + 1) > level) continue;
    std::ptrdiff_t inside = start;
    std::size_t way = 0;
    do {
      const std::ptrdiff_t outside = inside + steps.at(way);
      if (way == 0) crossed[inside] = true;
      const double share = (height(inside) - level) / (height(inside) - height(outside));
      const double x =
          across_.origin + across_.step * std::lerp(inside % row, outside % row, share);
      const double y = up_.origin + up_.step * std::lerp(inside / row, outside / row, share);
      add_point(area, x, y + slope_ * (x - centre_));
      const std::ptrdiff_t left = steps.at((way + 1) % 4);
      if (height(inside + left) <= level) {
        way = (way + 1) % 4;
      } else if (height(outside + left) <= level) {
        inside += left;
      } else {
        inside = outside + left;
        way = (way + 3) % 4;
      }
    } while (inside != start || way != 0);
    add_point(area, gap_in_line, gap_in_line);
  }
}

}  // namespace inlier::figure
