// One observation's rows and curves, as every figure of the data takes them.
#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "figure/axes.hpp"
#include "inlier/summary.hpp"

namespace inlier::figure {

/// Beyond this many, rows that share a spot are drawn as one, and have no error bars.
inline constexpr std::size_t most_separate_rows = 2000;

/// Lists that are not wanted are empty.
struct Curve {
  std::vector<double> x;
  std::vector<double> mean;
  std::vector<double> low;
  std::vector<double> high;
  std::vector<double> new_low;
  std::vector<double> new_high;
  std::vector<std::vector<double>> draws;
  std::vector<double> trusting;  ///< The fit that takes no row for an outlier.
};

/// Lists by table row point into a fit, or into what `keep` was given.
struct Scene {
  Scene() = default;
  Scene(Scene&&) = default;
  Scene& operator=(Scene&&) = default;
  ~Scene() = default;

  std::span<const double> keep(std::vector<double> values) {
    return kept_.emplace_back(std::move(values));
  }
  [[nodiscard]] bool has(std::size_t row) const {
    return !std::isnan(x[row]) && !std::isnan(y[row]);
  }
  [[nodiscard]] bool flagged(std::size_t row) const {
    return weighs && probability[row] > Outlier::threshold;
  }
  [[nodiscard]] std::size_t group_of(std::size_t row) const {
    return group.empty() ? 0 : group[row];
  }
  /// Its points would hide a curve, which is then drawn on top, and without posterior draws.
  [[nodiscard]] bool crowded() const { return count > 400 && !rapid; }
  [[nodiscard]] bool dense() const { return count > most_separate_rows; }

  [[nodiscard]] std::size_t number_of(std::size_t row) const { return row + 1 - first_row; }

  std::size_t first_row = 0;  ///< Of its table, in a stack.
  std::span<const double> x;
  std::span<const double> y;       ///< NaN in a skipped row.
  std::size_t count = 0;           ///< Of the rows that have both.
  std::span<const double> fitted;  ///< Empty before a fit, as are the next two.
  std::span<const double> residual;
  std::span<const double> probability;
  bool weighs = false;  ///< The model allows for outliers.
  bool counts = false;  ///< y is a whole number.

  std::vector<double> below;  ///< The lengths of the error bars, if there are any.
  std::vector<double> above;
  std::vector<double> sideways;    ///< The errors in x, if there are any.
  std::vector<double> limit_side;  ///< -1 where y is an upper limit and 1 where a lower; or empty.
  bool quoted_errors = false;      ///< Or else they are the fitted noise.

  std::vector<std::uint32_t> group;
  std::vector<std::string> group_names;
  std::vector<Curve> curves;  ///< One for each group, or none if x does not settle the curve.
  bool rapid = false;         ///< They swing up and down too fast to be followed.
  bool against_fitted = false;
  double interval = 0.9;

  std::span<const double> truth;
  Text truth_name;
  std::vector<bool> marked;
  Text mark_name;

  AxisPlan across;  ///< These two have no range.
  AxisPlan up;

 private:
  std::list<std::vector<double>> kept_;
};

}  // namespace inlier::figure
