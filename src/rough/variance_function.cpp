#include "rough/variance_function.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "rough/loss.hpp"
#include "sample/weights.hpp"

namespace inlier::rough {
namespace {

constexpr int max_scale_iterations = 20;
constexpr double median_of_chi_square = 0.455;
constexpr int floor_count = 8;
constexpr std::array growth_powers = {0.5, 1.0};
constexpr double prior_of_constant_noise = 0.5;

}  // namespace

Array VarianceFunction::compute_shape(const Array& curve) const {
  if (power == 0) return Array::Ones(curve.size());
  const Array ratios = (((curve / floor).square() + 1) / (std::pow(typical / floor, 2) + 1)).sqrt();
  return power == 1 ? ratios : Array((power * ratios.log()).exp());
}

// By the fixed point of its likelihood equation.
ScaleFit fit_scale(const Scatter& scatter, const Array& shape) {
  const double inflation = static_cast<double>(shape.size()) / scatter.freedom;
  const Array squares = inflation * scatter.residuals.square();
  const Array sizes = shape.square();
  const double least = scatter.least_sd * scatter.least_sd;
  double variance = median((squares + least) / sizes) / median_of_chi_square;
  // It starts low enough for the rows with the smallest errors to have a say.
  if (const Array quoted = scatter.errors.square();
      nth_smallest(quoted, quoted.size() / 10) < 1e-4 * median(quoted)) {
    variance = std::min(variance, std::max(quoted.minCoeff(), 1e-30 * median(quoted)));
  }
  for (int i = 0;; ++i) {
    const Array precisions = (scatter.errors.square() + (variance * sizes).max(least)).inverse();
    const Loss loss(squares * precisions, scatter.robust, scatter.trusted);
    const double factor =
        (loss.weights * squares * precisions.square() * sizes).sum() / (precisions * sizes).sum();
    if (i == max_scale_iterations || !(std::abs(factor - 1) > 0.01)) {
      return {std::sqrt(std::max(variance, least)),
              (0.5 * precisions.log().sum() - loss.cost) / inflation};
    }
    variance *= factor;
  }
}

std::vector<VarianceCandidate> fit_variance_functions(const Scatter& scatter) {
  std::vector<VarianceCandidate> candidates;
  const auto add = [&](VarianceFunction function) {
    const ScaleFit found = fit_scale(scatter, function.compute_shape(scatter.curve));
    function.scale = found.scale;
    // Noise cannot follow a level that is smaller than the noise itself.
    const bool is_resolved =
        found.scale * function.compute_shape(Array::Zero(1))[0] < 1.5 * function.floor;
    if (function.power == 0 || (is_resolved && std::isfinite(found.log_likelihood))) {
      candidates.push_back({function, found.log_likelihood + function.log_prior});
    }
  };
  add({.log_prior = std::log(prior_of_constant_noise)});
  const Array sizes = (scatter.curve + scatter.residuals).abs();
  const double high = scatter.curve.abs().maxCoeff();
  const double low =
      std::max((sizes > 0).select(sizes, high).minCoeff(), scatter.curve.abs().minCoeff()) / 2;
  if (low > 0 && high > low) {
    const double typical = std::exp(scatter.curve.abs().max(low).log().mean());
    const double log_prior =
        std::log((1 - prior_of_constant_noise) / (floor_count * growth_powers.size()));
    for (const double power : growth_powers) {
      for (int i = 0; i < floor_count; ++i) {
        add({0, power, low * std::pow(high / low, 1.0 * i / floor_count), typical, log_prior});
      }
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &VarianceCandidate::probability);
  Vector logarithms(std::ssize(candidates));
  std::ranges::transform(candidates, logarithms.begin(), &VarianceCandidate::probability);
  const Vector probabilities = sampling::normalised_exp(logarithms);
  for (auto&& [i, one] : std::views::enumerate(candidates)) one.probability = probabilities[i];
  return candidates;
}

}  // namespace inlier::rough
