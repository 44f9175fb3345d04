#include "analysis/densest.hpp"

#include <cmath>

#include "sample/weights.hpp"

namespace inlier::analysis {

// Mean shift, with the bandwidth of Scott's rule for a derivative.
void estimate_map(std::span<const std::vector<double>> draws, std::size_t parameters,
                  std::span<Estimate> estimates) {
  constexpr int steps = 30;
  const auto all = [&](std::size_t i) {
    return sampling::Vector::Map(draws[i].data(), std::ssize(draws[i]));
  };
  const double bandwidth = std::pow(static_cast<double>(draws.front().size()),
                                    -1 / (static_cast<double>(parameters) + 6));
  for (Estimate& estimate : estimates) estimate.map = estimate.median;
  for (int step = 0; step < steps; ++step) {
    sampling::Vector logarithms = sampling::Vector::Zero(all(0).size());
    for (std::size_t i = 0; i < parameters; ++i) {
      const double width = bandwidth * (estimates[i].q84 - estimates[i].q16) / 2;
      if (width > 0) {
        logarithms.array() -= 0.5 * ((all(i).array() - estimates[i].map) / width).square();
      }
    }
    const sampling::Vector weights = sampling::normalised_exp(logarithms);
    for (std::size_t i = 0; i < estimates.size(); ++i) estimates[i].map = weights.dot(all(i));
  }
}

}  // namespace inlier::analysis
