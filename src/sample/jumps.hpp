// Metropolis moves between separate peaks, which no trajectory would cross. Each shifts the chain
// by plus or minus a fixed offset; that proposal is symmetric, so any offsets leave the target
// exact.
#pragma once

#include "sample/nuts.hpp"

namespace inlier::sampling {

/// The columns of a sparse matrix, in whitened coordinates. There may be none.
struct Offsets {
  int count = 0;
  const int* starts = nullptr;  ///< One more than `count`.
  const int* coordinates = nullptr;
  const double* shifts = nullptr;
};

/// Like `Nuts`, it stops wherever it needs the density.
class Jumper {
 public:
  static constexpr int storage_size(int dimension) { return 2 * dimension; }

  Jumper(int dimension, double* storage)
      : dimension_(dimension), position_(storage), gradient_(storage + dimension) {}

  [[nodiscard]] bool active() const { return left_ > 0; }
  [[nodiscard]] const double* trial_position() const { return position_; }
  [[nodiscard]] double* trial_gradient() const { return gradient_; }

  template <typename Random>
  void begin(const Offsets& offsets, const Nuts& state, Random& random) {
    left_ = 2 * offsets.count < most_per_draw ? 2 * offsets.count : most_per_draw;
    if (active()) propose(offsets, state, random);
  }

  template <typename Random>
  void advance(double log_density, const Offsets& offsets, Nuts& state, Random& random) {
    double total = log_density;
    for (int i = 0; i < dimension_; ++i) total += gradient_[i];
    if (log(random.uniform()) < log_density - state.statistics().log_density && isfinite(total)) {
      for (int i = 0; i < dimension_; ++i) {
        state.position()[i] = position_[i];
        state.gradient()[i] = gradient_[i];
      }
      state.set_log_density(log_density);
    }
    if (--left_ > 0) propose(offsets, state, random);
  }

 private:
  static constexpr int most_per_draw = 32;

  template <typename Random>
  void propose(const Offsets& offsets, const Nuts& state, Random& random) {
    const int* start = offsets.starts + random() % static_cast<unsigned>(offsets.count);
    const double sign = random.uniform() < 0.5 ? -1 : 1;
    for (int i = 0; i < dimension_; ++i) position_[i] = state.position()[i];
    for (int k = start[0]; k < start[1]; ++k) {
      position_[offsets.coordinates[k]] += sign * offsets.shifts[k];
    }
  }

  int dimension_;
  int left_ = 0;
  double* position_;
  double* gradient_;
};

}  // namespace inlier::sampling
