#include "known_evidences.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace inlier::test {
namespace {

using std::numbers::pi;
using Point = std::span<const double>;

Model box(std::size_t size, double low, double high) {
  std::string text;
  for (std::size_t i = 0; i < size; ++i) {
    text += "x" + std::to_string(i) + " ~ uniform(" + std::to_string(low) + ", " +
            std::to_string(high) + ")\n";
  }
  return Model(text);
}

double log_normal(double x, double sd) {
  return -0.5 * (x * x / (sd * sd) + std::log(2 * pi * sd * sd));
}

// Neighbours correlate by 0.9, so each coordinate is normal given the one before.
KnownEvidence gaussian(std::size_t size) {
  const double constant =
      log_normal(0, 1) + static_cast<double>(size - 1) * log_normal(0, std::sqrt(0.19));
  const auto log_likelihood = [constant](Point x) {
    double squares = (x[0] - 1) * (x[0] - 1);
    for (std::size_t i = 1; i < x.size(); ++i) {
      const double innovation = x[i] - 1 - 0.9 * (x[i - 1] - 1);
      squares += innovation * innovation / 0.19;
    }
    return constant - squares / 2;
  };
  return {{log_likelihood}, box(size, -10, 10), -static_cast<double>(size) * std::log(20)};
}

KnownEvidence shells() {
  const auto log_likelihood = [](Point x) {
    const double a = log_normal(std::hypot(x[0] - 3.5, x[1]) - 2, 0.1);
    const double b = log_normal(std::hypot(x[0] + 3.5, x[1]) - 2, 0.1);
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
  };
  return {{log_likelihood}, box(2, -6, 6), std::log(2 * (2 * pi * 2) / 144)};
}

// It is periodic, so the midpoint rule over one period is exact.
KnownEvidence eggbox() {
  const auto log_likelihood = [](Point x) {
    return std::pow(2 + std::cos(x[0] / 2) * std::cos(x[1] / 2), 5);
  };
  constexpr int steps = 500;
  double mean = 0;
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; j < steps; ++j) {
      const std::array x = {4 * pi * (i + 0.5) / steps, 4 * pi * (j + 0.5) / steps};
      mean += std::exp(log_likelihood(x)) / (steps * steps);
    }
  }
  return {{log_likelihood}, box(2, 0, 10 * pi), std::log(mean)};
}

// Nine tenths of the evidence lies in a ten-millionth of the prior.
KnownEvidence spike_and_slab() {
  const auto log_likelihood = [](Point x) {
    double slab = std::log(0.1);
    double spike = std::log(0.9);
    for (const double value : x) {
      slab += log_normal(value, 0.1);
      spike += log_normal(value - 0.02, 0.005);
    }
    return std::max(slab, spike) + std::log1p(std::exp(-std::abs(slab - spike)));
  };
  return {{log_likelihood}, box(4, -0.6, 0.6), -4 * std::log(1.2)};
}

// Square terraces: each inner one has a ninth of the area and is e² higher.
KnownEvidence plateau() {
  const auto log_likelihood = [](Point x) {
    const double distance = std::max(std::abs(x[0]), std::abs(x[1]));
    return 2 * std::min(std::floor(-std::log(distance) / std::log(3)), 3.0);
  };
  double z = std::exp(6) / 729;
  for (int level = 0; level < 3; ++level) z += std::exp(2 * level) * 8 / std::pow(9, level + 1);
  return {{log_likelihood}, box(2, -1, 1), std::log(z)};
}

}  // namespace

KnownEvidence known_evidence(const std::string& name) {
  if (name == "shells") return shells();
  if (name == "eggbox") return eggbox();
  if (name == "spike_and_slab") return spike_and_slab();
  if (name == "plateau") return plateau();
  return gaussian(std::stoul(name.substr(name.find('_') + 1)));
}

}  // namespace inlier::test
