#include "figure/smoothing.hpp"

#include <algorithm>

#include "analysis/summariser.hpp"
#include "simd/sort.hpp"

namespace inlier::figure {

Range bulk_of(std::span<const double> sorted) {
  const auto between = [&](double tail) {
    return Range{analysis::quantile(sorted, tail), analysis::quantile(sorted, 1 - tail)};
  };
  const Range fence = between(0.025).widened(0.75);
  const Range most = between(0.0005);
  return {std::max(fence.low, most.low), std::min(fence.high, most.high)};
}

std::vector<double> histogram(std::span<const double> values, Range range, std::size_t bins) {
  std::vector<double> counts(bins);
  for (const double value : values) {
    if (!range.holds(value)) continue;
    const double fraction = range.span() > 0 ? (value - range.low) / range.span() : 0.5;
    ++counts[std::min(static_cast<std::size_t>(fraction * static_cast<double>(bins)), bins - 1)];
  }
  const double most = std::max(std::ranges::max(counts), 1.0);
  for (double& count : counts) count /= most;
  return counts;
}

std::vector<double> smoothed(std::span<const double> cells, double sd) {
  const std::size_t reach = std::min(static_cast<std::size_t>(3.5 * sd) + 1, cells.size());
  std::vector<double> padded(cells.rend() - static_cast<std::ptrdiff_t>(reach), cells.rend());
  padded.append_range(cells);
  padded.insert(padded.end(), cells.rbegin(), cells.rbegin() + static_cast<std::ptrdiff_t>(reach));
  std::vector<double> result(cells.size());
  for (std::size_t shift = 0; shift <= 2 * reach; ++shift) {
    const double z = (static_cast<double>(shift) - static_cast<double>(reach)) / sd;
    const double weight = std::exp(-z * z / 2);
    for (std::size_t i = 0; i < result.size(); ++i) result[i] += weight * padded[i + shift];
  }
  return result;
}

double finest_scale(std::span<const double> sorted) {
  // A normal distribution's densest quarter is 0.64 sd wide; this allows it to be half of that.
  constexpr double narrow_quarter = 0.32;
  if (sorted.size() < 2) return 0;
  double shortest = HUGE_VAL;
  const std::size_t quarter = sorted.size() / 4 + 1;
  for (std::size_t i = quarter; i < sorted.size(); ++i) {
    shortest = std::min(shortest, sorted[i] - sorted[i - quarter]);
  }
  return std::min(analysis::spread(sorted).sd, shortest / narrow_quarter);
}

std::vector<double> sorted_copy(std::span<const double> values) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted),
                       [](double v) { return std::isfinite(v); });
  simd::sort(sorted);
  return sorted;
}

}  // namespace inlier::figure
