#include "sample/weights.hpp"

#include <algorithm>
#include <cmath>

namespace inlier::sampling {

Vector relative_to_largest(const Vector& logarithms) {
  const Eigen::ArrayXd below = logarithms.array() - logarithms.maxCoeff();
  const Eigen::ArrayXd values = below.max(-300).exp();
  return (below > -300).select(values, 0);
}

Vector normalised_exp(const Vector& logarithms) {
  const Vector weights = relative_to_largest(logarithms);
  return weights / weights.sum();
}

double log_sum_exp(const Vector& logarithms) {
  return logarithms.maxCoeff() + std::log(relative_to_largest(logarithms).sum());
}

Indices resample(const Vector& weights, Index count, Random& random) {
  const double step = weights.sum() / static_cast<double>(count);
  double ahead = step * random.uniform();
  Indices rows;
  for (Index row = 0; row < weights.size(); ++row) {
    ahead -= weights[row];
    while (ahead < 0) {
      rows.push_back(row);
      ahead += step;
    }
  }
  rows.resize(static_cast<std::size_t>(count), rows.back());  // Rounding may leave it one out.
  return rows;
}

// std::shuffle's result differs between standard libraries.
void shuffle(Indices& indices, Random& random) {
  for (std::size_t i = indices.size(); i > 1; --i) std::swap(indices[i - 1], indices[random() % i]);
}

Weighted Weighted::thinned(Index count, Random& random) const {
  Indices rows;
  std::vector<double> times;
  for (const Index row : resample(weights, count, random)) {
    if (rows.empty() || rows.back() != row) {
      rows.push_back(row);
      times.push_back(0);
    }
    ++times.back();
  }
  const Vector kept = Vector::Map(times.data(), std::ssize(times));
  return {batch.picked(rows), kept * (std::min(weights.sum(), effective_size(kept)) / kept.sum())};
}

}  // namespace inlier::sampling
