// Tunes the step size towards a mean acceptance, by stochastic approximation.
#pragma once

#include "support/plain_math.hpp"

namespace inlier::sampling {

/// Robbins-Monro, with the gain falling only when the error changes sign (Kesten 1958). Unlike dual
/// averaging it needs no long run: a good first guess is kept, and a bad one is left at once.
class StepSize {
 public:
  explicit StepSize(double initial) : value_(initial) {}

  [[nodiscard]] double value() const { return value_; }

  void update(double acceptance, double target, double smallest) {
    const double error = acceptance - target;
    if (error * last_error_ < 0) ++crossings_;
    last_error_ = error;
    const double change = crossings_ == 0 ? copysign(0.4, error) : 2 * error / (crossings_ + 3);
    value_ = fmin(fmax(value_ * exp(change), smallest), largest);
  }

  /// After the metric has changed much.
  void restart() {
    crossings_ = 0;
    last_error_ = 0;
  }

 private:
  static constexpr double largest = 20;
  double value_;
  double last_error_ = 0;
  int crossings_ = 0;
};

}  // namespace inlier::sampling
