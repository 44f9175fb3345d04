// Starts for the frequencies of a curve, over all that its rows could show.
#pragma once

#include <cmath>
#include <numbers>
#include "rough/descent.hpp"

namespace inlier::rough {

struct Frequency {
  Index slot = 0;
  std::size_t part = 0;
  Expr argument;
  double power = 1;  ///< The cycles across the table are `cycles`·|parameter|^power.
  double cycles = 0;
  double most_cycles = 0;

  [[nodiscard]] double cycles_at(double value) const {
    return cycles * std::pow(std::abs(value), power);
  }
  /// One in this range that fits nothing but by chance, so that the amplitude is near zero.
  [[nodiscard]] double idle_value(double fewest, double most) const {
    return value_for(std::lerp(fewest, most, 1 / std::numbers::phi));
  }
  [[nodiscard]] double value_for(double count) const { return std::pow(count / cycles, 1 / power); }
};

/// The slots that multiply or divide the argument of an oscillation.
std::vector<Frequency> frequencies_of(const Curves& curves);

/// Its values at the highest peaks in the periodogram of what the rest of the curve leaves over.
std::vector<double> likely_values(const Frequency& frequency, const Sample& sample,
                                  const Solution& solution, const Workers& workers);

}  // namespace inlier::rough
