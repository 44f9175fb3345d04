#include "model/wild_draws.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/sort.hpp"

namespace inlier::model {
namespace {

// The root mean square offset over the mean absolute one is 1.25 for a normal distribution and 1.41
// for Laplace's.
constexpr double max_moment_ratio = 1.5;
// Fewer cannot tell a heavy tail from chance.
constexpr std::ptrdiff_t min_distinct_draws = 100;

bool contains_nan(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

}  // namespace

double find_centre(std::span<const double> draws) {
  std::array<double, DrawMoments::centre_draw_count> few{};
  for (std::size_t i = 0; i < few.size(); ++i) few.at(i) = draws[i * draws.size() / few.size()];
  if (!contains_nan(few)) std::ranges::sort(few);
  return few[few.size() / 2];
}

std::pair<double, double> DrawMoments::get_mean_and_sd() const {
  return {centre + offset, std::sqrt(std::max(squared_offset - offset * offset, 0.0))};
}

std::pair<double, double> DrawMoments::summarise(
    const std::function<std::vector<double>()>& get_draws) const {
  if (!std::isinf(squared_offset) &&
      !(std::sqrt(squared_offset) > max_moment_ratio * absolute_offset))
    return get_mean_and_sd();
  std::vector<double> draws = get_draws();
  simd::sort(draws);
  const auto get_quantile = [&](double probability) {
    return draws[static_cast<std::size_t>(probability * static_cast<double>(draws.size()))];
  };
  const double sd = (get_quantile(0.8413) - get_quantile(0.1587)) / 2;
  const double median = get_quantile(0.5);
  const auto distinct_count = std::ranges::unique(draws).begin() - draws.begin();
  // A curve that is level in most draws, as beside a step, has no scale to judge the others by.
  return sd > 0 && distinct_count >= min_distinct_draws ? std::pair(median, sd) : get_mean_and_sd();
}

}  // namespace inlier::model
