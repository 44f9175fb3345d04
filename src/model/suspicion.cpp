#include "model/suspicion.hpp"

#include <algorithm>
#include <numeric>

#include "model/draw_batches.hpp"

namespace inlier::model {
namespace {

// On each side: enough to outvote a run of five.
constexpr std::size_t neighbours = 5;
// In median absolute values, each of which is two thirds of a standard deviation.
constexpr double spike_size = 6;
constexpr double step_size = 3;

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Values that tie say nothing of the noise.
double usual_size(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(std::abs(value) > 0); });
  for (double& value : values) value = std::abs(value);
  return values.empty() ? HUGE_VAL : median_of(values);
}

std::vector<double> less_running_median(std::span<const double> values) {
  std::vector<double> rest(values.size());
  const std::size_t length = std::min(2 * neighbours + 1, values.size());
  std::vector<double> window(length);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::span near =
        values.subspan(std::min(i - std::min(i, neighbours), values.size() - length), length);
    std::ranges::copy(near, window.begin());
    rest[i] = values[i] - median_of(window);
  }
  return rest;
}

// `jumps` leads to each row from the one before. A lone outlier's two jumps cancel, and are no
// step.
std::vector<std::uint32_t> steps_among(const std::vector<double>& jumps) {
  const double least = step_size * usual_size(jumps);
  std::vector<std::uint32_t> steps = {0};
  for (std::uint32_t i = 2; i + 1 < jumps.size(); ++i) {
    const double sign = std::copysign(1, jumps[i]);
    if (sign * jumps[i] + std::min(sign * jumps[i - 1], 0.0) + std::min(sign * jumps[i + 1], 0.0) >
        least) {
      steps.push_back(i);
    }
  }
  return steps;
}

}  // namespace

Suspicion::Suspicion(const ProcessTerm& term, const Guess& guess) {
  const RowEstimates* fitted =
      guess.fitted.empty() ? nullptr : &guess.fitted[term.observation().plate.value_or(0)];
  const simd::Rows rows = term.order();
  const std::vector<double> values =
      values_of_data(term.problem().binding.data, term.observation().observed, rows);
  std::vector<double> jumps(rows.count);
  std::adjacent_difference(values.begin(), values.end(), jumps.begin());
  jumps.front() = 0;
  steps = steps_among(less_running_median(jumps));

  if (fitted == nullptr) {
    deviations = less_running_median(values);
  } else {
    for (std::size_t i = 0; i < rows.count; ++i) deviations.push_back(fitted->residual[rows[i]]);
  }
  // A steep curve is its own running median, so there its jumps give the scale.
  const double least =
      spike_size * std::max(usual_size(deviations), fitted == nullptr ? usual_size(jumps) : 0);
  const bool known = fitted != nullptr && term.observation().outlier_probability;
  for (std::size_t i = 0; i < rows.count; ++i) {
    const double spike = std::abs(deviations[i]) > least ? 1 : 0;
    chances.push_back(known ? fitted->outlier_probability[rows[i]] : spike);
  }
  for (const std::size_t step : std::span(steps).subspan(1)) {
    for (std::size_t i = step; i < std::min(step + guess.hidden, rows.count); ++i) {
      chances[i] = 1;
      deviations[i] = std::copysign(
          std::max(std::abs(values[i] - values[step - 1]), std::abs(jumps[step])), jumps[step]);
    }
  }
}

}  // namespace inlier::model
