// Beside a Gaussian process, each row has a hidden state given which its noise is normal.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gp/noise_part.hpp"
#include "model/extended_data.hpp"

namespace inlier::model {

/// Whether it has a process, and noise that needs such states.
bool is_swept(const Observation& observation);
bool is_swept(const Definition& definition);

/// For the rows in the order of a sweep.
struct RowStates {
  /// Before its first sweep a row is in no part of the noise: it is normal about the good part's
  /// mean, with that part's scale widened by its `deviation`.
  static constexpr double provisional = 0;
  static constexpr std::size_t count = 3;

  explicit RowStates(std::size_t rows) : part(rows), latent(rows), deviation(rows) {}
  [[nodiscard]] std::array<const double*, count> lists() const {
    return {part.data(), latent.data(), deviation.data()};
  }

  std::vector<double> part;  ///< Counting from 1.
  /// For a scale mixture, λ as `NoisePart` measures it. For `Law::other`, the mean of the noise.
  std::vector<double> latent;
  std::vector<double> deviation;  ///< A guess at the noise if that is large, and else 0.
};

struct NoisePart {
  explicit NoisePart(const graph::Component& component);

  gp::Law law = gp::Law::other;
  bool bad;
  graph::DistributionPtr distribution;
  /// For `Law::other`: that of the latent m, around which the noise has the standard deviation
  /// sd·(m − mean). Where that is 0, the row pins the process and sweeps are slow to move a run.
  graph::DistributionPtr of_latent;
  /// Those that the law lacks are 0.
  Expr log_weight, mean, sd, freedom, log_peak;
  /// Given its row, λ lies near 1 + centre_slope·deviation², and its logarithm within about
  /// 1/stretch. Measured so, it stays put when the scale or the freedom moves; λ itself would hold
  /// them fast.
  Expr centre_slope, stretch;
};
std::vector<NoisePart> noise_parts(const Observation& observation);

/// The variance that every row gains so that rounding cannot make the covariance negative.
Expr rounding_variance(const Observation& observation, std::size_t rows);
/// Of the part that a provisional row is taken for, and of its deviation there if that is bad.
Expr provisional_log_weight(std::span<const NoisePart> parts, Expr deviation);

/// The variance of a row in the first part of the noise, as a sum of two.
struct ShiftedVariance {
  /// Empty unless that part is normal, its variance can be so split, and the kernel is fixed.
  static std::optional<ShiftedVariance> of(const Observation& observation, std::size_t rows);

  Expr fixed;  ///< No parameter changes it.
  Expr shift;  ///< The same in every row.
};

/// A row given its state. `states` has a leaf for each of `RowStates::lists`, if it is swept.
struct NormalRow {
  NormalRow(const Observation& observation, std::size_t rows, std::span<const Expr> states,
            const Rewrite& rewrite);

  Expr residual;
  Expr variance;
  Expr log_weight;  ///< Of the state, leaving out what no parameter changes.
};

}  // namespace inlier::model
