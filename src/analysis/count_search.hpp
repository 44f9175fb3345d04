// The quantile of a count, from its distribution function alone.
#pragma once

#include <algorithm>
#include <cmath>

#include "graph/special.hpp"

namespace inlier::analysis {

/// The least whole number at which a distribution function reaches a probability: strides that
/// double until they pass it, then halving.
class CountSearch {
 public:
  static constexpr int most_steps = 200;

  /// It starts at that quantile of a normal distribution.
  CountSearch(double probability, double mean, double sd)
      : probability_(probability),
        trial_(std::fmax(std::round(mean + graph::special::normal_quantile(probability) * sd), 0)),
        stride_(std::floor(1 + sd / 32)),
        resolution_(std::fmax(1, resolved_share * sd)) {}

  [[nodiscard]] bool open() const { return above_ - below_ > resolution_; }
  [[nodiscard]] double trial() const { return trial_; }
  [[nodiscard]] double found() const { return above_; }

  /// Takes the chance of a count up to the trial.
  void answer(double cdf) {
    if (std::isnan(cdf)) above_ = cdf;
    if (!open()) return;
    const bool reached = cdf >= probability_;
    (reached ? above_ : below_) = trial_;
    const double middle = std::floor((below_ + above_) / 2);
    trial_ = reached ? std::max(above_ - stride_, middle) : std::min(below_ + stride_, middle);
    stride_ *= 2;
  }

 private:
  // Very large counts are found to this share of their spread, rather than exactly.
  static constexpr double resolved_share = 1e-3;

  double probability_;
  double trial_;
  double stride_;
  double resolution_;
  double below_ = -1;
  double above_ = HUGE_VAL;
};

}  // namespace inlier::analysis
