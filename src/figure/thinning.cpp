#include "figure/thinning.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "figure/marks.hpp"

namespace inlier::figure {

namespace {

double pixel_of(const Panel& panel, double x) {
  return std::floor(panel.width * panel.x.fraction(x));
}

}  // namespace

CellGrid::CellGrid(const Panel& panel, double cell) {
  if (cell == 0) return;
  columns_ = std::ceil(panel.width / cell);
  rows_ = std::ceil(panel.height / cell);
  spot_numbers_.resize(static_cast<std::size_t>((columns_ + 1) * (rows_ + 1)));
}

void CellGrid::add(std::size_t row, double across, double up) {
  if (!spot_numbers_.empty()) {
    const auto index = [](double position) { return static_cast<std::size_t>(position); };
    std::uint32_t& number =
        spot_numbers_[index(up * rows_) * index(columns_ + 1) + index(across * columns_)];
    if (number > 0) {
      ++spots_[number - 1].count;
      return;
    }
    number = static_cast<std::uint32_t>(spots_.size() + 1);
  }
  spots_.push_back({row});
}

Mark thinned(const Mark& line, const Panel& panel) {
  Mark kept{.role = line.role, .style = line.style};
  const auto pixel = [&](std::size_t i) {
    return std::isnan(line.y[i]) ? gap_in_line : pixel_of(panel, line.x[i]);
  };
  for (std::size_t first = 0, end = 0; first < line.y.size(); first = end) {
    const double own = pixel(first);
    std::size_t lowest = first;
    std::size_t highest = first;
    for (++end; end < line.y.size() && pixel(end) == own; ++end) {
      if (line.y[end] < line.y[lowest]) lowest = end;
      if (line.y[end] > line.y[highest]) highest = end;
    }
    const auto [early, late] = std::minmax(lowest, highest);
    add_point(kept, line.x[early], line.y[early]);
    if (late != early) add_point(kept, line.x[late], line.y[late]);
  }
  return kept;
}

Mark band(std::string role, const Panel& panel, std::span<const double> x,
          std::span<const double> low, std::span<const double> high, Colour fill) {
  Mark mark = area(std::move(role), {.fill = fill});
  for (std::size_t i = 0; i < low.size(); ++i) {
    std::vector<std::array<double, 3>> piece;
    for (; i < low.size() && std::isfinite(low[i] + high[i]); ++i) {
      if (piece.empty() || pixel_of(panel, piece.back()[0]) != pixel_of(panel, x[i])) {
        piece.push_back({x[i], low[i], high[i]});
      }
      piece.back()[1] = std::min(piece.back()[1], low[i]);
      piece.back()[2] = std::max(piece.back()[2], high[i]);
    }
    for (const auto& [across, bottom, top] : piece) add_point(mark, across, top);
    std::ranges::reverse(piece);
    for (const auto& [across, bottom, top] : piece) add_point(mark, across, bottom);
    if (!piece.empty()) add_point(mark, gap_in_line, gap_in_line);
  }
  return mark;
}

}  // namespace inlier::figure
