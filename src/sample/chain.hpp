// One chain, as both the CPU and the GPU run it: a draw is any jumps, then a trajectory.
#pragma once

#include "sample/jumps.hpp"
#include "sample/nuts.hpp"
#include "sample/step_size.hpp"
#include "support/philox.hpp"

namespace inlier::sampling {

/// A run of draws under one metric.
struct Leg {
  Word draws = 0;
  Word most_evaluations = 0;     ///< Since the chain began. Past them it stops early.
  double target_acceptance = 0;  ///< 0 to keep the step size.
  double smallest_step = 0;

  [[nodiscard]] bool tunes() const { return target_acceptance > 0; }
};

/// Aligned so that chains on different threads share no cache line.
template <typename Random>
struct alignas(64) Chain {
  static constexpr int storage_size(int dimension) {
    return Nuts::storage_size(dimension) + Jumper::storage_size(dimension);
  }

  /// The storage starts as zeros.
  Chain(int dimension, double* storage, Random stream, StepSize first_step)
      : nuts(dimension, storage),
        jumper(dimension, storage + Nuts::storage_size(dimension)),
        random(stream),
        step(first_step) {}

  /// Where the density is wanted next, and where its gradient goes.
  [[nodiscard]] const double* trial_position() const {
    return jumper.active() ? jumper.trial_position() : nuts.trial_position();
  }
  [[nodiscard]] double* trial_gradient() const {
    return jumper.active() ? jumper.trial_gradient() : nuts.trial_gradient();
  }

  void begin_draw(const Offsets& offsets) {
    jumper.begin(offsets, nuts, random);
    if (!jumper.active()) begin_trajectory();
  }

  /// True when the draw is complete.
  bool advance(double log_density, const Offsets& offsets) {
    ++evaluations;
    if (!jumper.active()) return nuts.advance(log_density, random);
    jumper.advance(log_density, offsets, nuts, random);
    if (!jumper.active()) begin_trajectory();
    return false;
  }

  void finish_draw(const Leg& leg) {
    ++draws;
    if (!leg.tunes()) return;
    step.update(nuts.statistics().acceptance, leg.target_acceptance, leg.smallest_step);
  }

  [[nodiscard]] bool goes_on(const Leg& leg) const {
    return draws < leg.draws && (evaluations < leg.most_evaluations || draws < fewest_draws);
  }

  Nuts nuts;
  Jumper jumper;
  Random random;
  StepSize step;
  Word evaluations = 0;
  Word draws = 0;  ///< In the current leg.

 private:
  // Varying the step keeps a trajectory's length from resonating with a normal target's period.
  static constexpr double step_jitter = 0.1;
  // Diagnostics need a few draws, whatever the budget.
  static constexpr Word fewest_draws = 4;

  void begin_trajectory() {
    nuts.begin(step.value() * (1 + step_jitter * (2 * random.uniform() - 1)), random);
  }
};

}  // namespace inlier::sampling
