// What a fit can say of every row at every draw. It is computed on request, since it is large.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace inlier {

enum class RowQuantity : std::uint8_t {
  outlier_probability,
  log_likelihood,  ///< With a Gaussian process, of the row given all the others.
  replicate,       ///< A new value of the left side, which may be an outlier.
};

struct ByDrawOptions {
  std::uint64_t seed = 1;
  int threads = 0;
  const std::atomic<bool>* interrupt = nullptr;
};

/// A value for each row of the table and each draw, at [row * draws + draw]. It is NaN in rows that
/// were not fitted, except that a known outlier has a probability of 1. There are no replicates of
/// an observation with `measured` inputs.
struct RowsByDraw {
  std::size_t draws = 0;
  std::vector<double> values;
};

/// Independent draws from the priors, and the data that they would give.
struct PriorSample {
  std::vector<std::vector<double>> draws;  ///< In the order of `Fit::parameters`.
  std::vector<RowsByDraw> replicates;      ///< By observation.
};

}  // namespace inlier
