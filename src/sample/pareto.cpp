#include "sample/pareto.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "sample/weights.hpp"

namespace inlier::sampling {
namespace {

constexpr Index shortest_tail = 5;

struct Pareto {
  double shape = 0;
  double scale = 0;
};

// The mean of log(1 − b·x), taken a few factors at a time.
double mean_logarithm(double b, const Vector& excesses) {
  double sum = 0;
  double product = 1;
  for (const double excess : excesses) {
    product *= 1 - b * excess;
    if (product > 1e100 || product < 1e-100) sum += std::log(std::exchange(product, 1));
  }
  return (sum + std::log(product)) / static_cast<double>(excesses.size());
}

// Zhang and Stephens 2009: the posterior mean of b = −shape/scale over a grid. The excesses are in
// ascending order.
Pareto fit_pareto(const Vector& excesses) {
  const auto count = static_cast<double>(excesses.size());
  const Index points = 30 + static_cast<Index>(std::sqrt(count));
  const double quartile = excesses[std::lround(count / 4) - 1];
  Vector grid(points);
  Vector log_likelihoods(points);
  for (Index j = 0; j < points; ++j) {
    const double reach = std::sqrt(static_cast<double>(points) / (static_cast<double>(j) + 0.5));
    grid[j] = 1 / excesses[excesses.size() - 1] + (1 - reach) / (3 * quartile);
    const double shape = mean_logarithm(grid[j], excesses);
    const double value = count * (std::log(-grid[j] / shape) - shape - 1);
    log_likelihoods[j] = std::isfinite(value) ? value : minus_infinity;
  }
  const Vector weights = relative_to_largest(log_likelihoods);
  const double b = weights.dot(grid) / weights.sum();
  const double shape = mean_logarithm(b, excesses);
  return {(count * shape + 5) / (count + 10), -shape / b};  // Ten values' worth of prior at 0.5.
}

}  // namespace

double pareto_smooth(Vector& weights) {
  const auto size = static_cast<double>(weights.size());
  const auto longest = static_cast<Index>(std::ceil(std::min(size / 5, 3 * std::sqrt(size))));
  if (longest < shortest_tail) return infinity;
  std::vector<double> values(weights.begin(), weights.end());
  std::ranges::nth_element(values, values.begin() + longest, std::greater());
  const double cutoff = values[static_cast<std::size_t>(longest)];
  Indices tail;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] > cutoff * (1 + 1e-9)) tail.push_back(i);
  }
  if (std::ssize(tail) < shortest_tail) {
    return weights.maxCoeff() < 2 * cutoff ? minus_infinity : infinity;
  }
  std::ranges::sort(tail, {}, [&](Index i) { return weights[i]; });
  const double largest = weights[tail.back()];
  const auto [shape, scale] = fit_pareto(weights(tail).array() - cutoff);
  if (!std::isfinite(shape + scale)) return infinity;
  for (std::size_t i = 0; i < tail.size(); ++i) {
    const double below = (static_cast<double>(i) + 0.5) / static_cast<double>(tail.size());
    weights[tail[i]] =
        std::min(largest, cutoff + scale * std::expm1(-shape * std::log1p(-below)) / shape);
  }
  return shape;
}

}  // namespace inlier::sampling
