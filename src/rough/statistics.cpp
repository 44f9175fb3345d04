#include "rough/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "model/draw_batches.hpp"
#include "simd/sort.hpp"

namespace inlier::rough {
namespace {

constexpr double sds_per_median_deviation = 1.4826;
// A finer step than this share of the values is the rounding of a double.
constexpr double finest_step = 1e-10;
// Outliers may lie off the grid.
constexpr double share_on_grid = 0.6;
constexpr double share_for_finer_grid = 0.15;
constexpr Index gaps_tried = 8;

// Euclid's algorithm, for numbers that are known to a tolerance.
double common_step(double a, double b, double tolerance) {
  const double whole = a;
  while (b > tolerance) {
    tolerance *= std::max(1.0, std::round(a / b));
    a = std::exchange(b, std::abs(std::remainder(a, b)));
  }
  return whole / std::round(whole / a);
}

}  // namespace

Array values_at(const model::Problem& problem, Expr expression, const simd::Rows& rows,
                std::span<const double> parameters) {
  std::vector<std::span<const double>> draw;
  for (std::size_t i = 0; i < parameters.size(); ++i) draw.push_back(parameters.subspan(i, 1));
  const std::vector<double> values =
      model::values_by_draw(compile(*problem.definition.graph, {.rows = {{0, expression}}}),
                            problem.binding.data, rows, {draw, 1, 1}, Workers());
  return Array::Map(values.data(), std::ssize(values));
}

double nth_smallest(Array values, Index place) {
  std::nth_element(values.begin(), values.begin() + place, values.end());
  return values[place];
}

double spread(const Array& values) {
  return sds_per_median_deviation * median((values - median(values)).abs());
}

double nonzero_spread(const Array& values) {
  for (const double size :
       {spread(values), (values - median(values)).abs().mean(), std::abs(values[0])}) {
    if (size > 0) return size;
  }
  return 1;
}

Array gaps(Array values) {
  const std::span all(values.data(), static_cast<std::size_t>(values.size()));
  simd::sort(all);
  const Index count = std::ranges::unique(all).begin() - all.begin() - 1;
  return values.segment(1, count) - values.head(count);
}

double rounding_step(const Array& values) {
  const double size = std::max(median(values.abs()), nonzero_spread(values));
  const Array between = gaps(values);
  const Array offsets = values - median(values);
  const auto share_on = [&](double step) {
    return ((offsets / step - (offsets / step).round()).abs() < 1e-3).cast<double>().mean();
  };
  const double tolerance = 1e-14 * size;
  std::vector<double> steps;
  const Index count = std::min(gaps_tried, between.size());
  for (Index first = 0; first < std::min<Index>(count, 3); ++first) {
    double step = nth_smallest(between, first);
    // So few values say little of a step, and one may be an outlier: the grid must also hold zero.
    if (count < 3 && median(values) != 0) {
      step = common_step(step, std::abs(median(values)), tolerance);
    }
    for (Index next = first + 1; step > finest_step * size; ++next) {
      steps.push_back(step);
      if (next == count) break;
      step = common_step(nth_smallest(between, next), step, tolerance);
    }
  }
  std::ranges::sort(steps, std::greater());
  double best = 0;
  double needed = share_on_grid;
  for (const double step : steps) {
    if (share_on(step) < needed) continue;
    best = step;
    needed = share_on(step) + share_for_finer_grid;
  }
  return best;
}

}  // namespace inlier::rough
