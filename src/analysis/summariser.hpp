// Moments, quantiles and rank-normalised diagnostics (Vehtari et al. 2021) of one quantity's draws.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "inlier/summary.hpp"

namespace inlier::analysis {

class Summariser {
 public:
  /// Each chain has at least four draws.
  Summariser(std::size_t chains, std::size_t draws, double interval);

  /// `values` holds chain after chain. Adds the diagnostics to what `describe` fills.
  void summarise(std::span<const double> values, Estimate& estimate) const;

 private:
  [[nodiscard]] std::vector<double> split(std::span<const double> values) const;
  template <typename Key>
  void assign_scores(std::span<const std::uint32_t> order, Key key, std::span<double> scores) const;
  void diagnose(std::span<const double> halves, std::span<const std::uint32_t> order,
                std::span<const double> all_sorted, Estimate& estimate) const;

  std::size_t chains_;
  std::size_t draws_;
  double interval_;
  std::shared_ptr<const std::vector<double>> held_scores_;
  std::span<const double> scores_;  ///< The normal score of each rank.
};

struct Spread {
  double mean = 0;
  double sd = 0;
};
Spread spread(std::span<const double> values);

double quantile(std::span<const double> sorted, double probability);

struct Sorted {
  std::vector<std::uint32_t> order;
  std::vector<double> values;
};
/// Fills the moments and the quantiles, and clears the rest. If a value is not finite it gives
/// nothing and they stay unknown.
Sorted describe(std::span<const double> values, double interval, Estimate& estimate);

}  // namespace inlier::analysis
