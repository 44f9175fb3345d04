// Tables drawn from a known curve.
#pragma once

#include <functional>
#include <vector>

#include "inlier/table.hpp"
#include "support/random.hpp"

namespace inlier::test {

struct Simulated {
  /// x is uniform from 0 to `span`, and y has normal noise of this standard deviation.
  Simulated(std::uint64_t seed, std::size_t rows, double span,
            const std::function<double(double)>& curve, double sd = 1)
      : random(seed, sampling::Purpose::bootstrap) {
    for (std::size_t i = 0; i < rows; ++i) {
      x.push_back(span * random.uniform());
      y.push_back(curve(x.back()) + sd * random.normal());
    }
  }

  /// Moves the first rows far off, to alternate sides.
  Simulated& spoil(std::size_t count, double size = 20) {
    for (std::size_t i = 0; i < count; ++i) {
      y[i] += (i % 2 == 0 ? size : -size) * (1 + random.uniform());
    }
    return *this;
  }

  [[nodiscard]] Table table() const { return Table().add("x", x).add("y", y); }

  sampling::Random random;
  std::vector<double> x;
  std::vector<double> y;
};

}  // namespace inlier::test
