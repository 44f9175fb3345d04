// The sum of logarithms as the logarithm of a product, taken before that can leave the range.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

namespace inlier::gp {

inline const double log_two_pi = std::log(2 * std::numbers::pi);

class LogSum {
 public:
  void add(double value) {
    const bool safe = value > 1e-100 && value < 1e100 && product_ > 1e-200 && product_ < 1e200;
    if (safe) {
      product_ *= value;
    } else {
      sum_ += std::log(std::exchange(product_, 1)) + std::log(value);
    }
  }
  [[nodiscard]] double total() const { return sum_ + std::log(product_); }

 private:
  double product_ = 1;
  double sum_ = 0;
};

}  // namespace inlier::gp
