// The long first part of a climb, by L-BFGS. The search on the host finishes any that finds a new
// peak, so this need only get close.
#pragma once

#include "gpu/device/density.hpp"

namespace inlier::gpu::device {

/// Steps and gradients are in units of the task's scales. Each lane keeps to its coordinates.
template <typename Programs>
class Ascent {
 public:
  Ascent(const AscentTask& task, const Memory& memory)
      : task_(task),
        memory_(memory),
        size_(task.density.dimension),
        work_(workspace(AscentTask::work_size(size_), task.work, memory)) {}

  void run() {
    start();
    const double at_start = height_;
    while (isfinite(height_) && evaluations_ < most_evaluations) {
      const double slope = choose_direction();
      if (!(slope > (steps_ == 0 ? 0 : least_slope)) || !step(slope)) break;
    }
    copy(task_.end.in(memory_.output), vector(position), size_);
    if (leads()) *task_.result.in(memory_.output) = {at_start, height_, evaluations_};
  }

 private:
  static constexpr int kept = AscentTask::memory;
  static constexpr Word most_evaluations = 200;
  static constexpr double least_slope = 1e-4;  // Twice the height that a Newton step would gain.
  enum Slot : Byte { position, gradient, trial, trial_gradient, direction, history };

  [[nodiscard]] double* vector(int slot) const { return work_ + static_cast<long>(slot) * size_; }
  [[nodiscard]] double* move(int step) const { return vector(history + 2 * (step % kept)); }
  /// The fall of the gradient over that move.
  [[nodiscard]] double* fall(int step) const { return move(step) + size_; }

  double try_point() {
    ++evaluations_;
    double* slopes = vector(trial_gradient);
    const double value = log_density<Programs>(task_.density, memory_, vector(trial), slopes);
    for_own(size_, [&](int i) { slopes[i] *= task_.scales.in(memory_.input)[i]; });
    return isfinite(value + dot(slopes, slopes, size_)) ? value : -plain_infinity();
  }

  void accept(double value) {
    height_ = value;
    copy(vector(position), vector(trial), size_);
    copy(vector(gradient), vector(trial_gradient), size_);
  }

  void start() {
    const double* candidate = task_.candidates.in(memory_.input) +
                              static_cast<long>(memory_.member) * task_.rivals * size_;
    for (int i = 0; i < task_.rivals; ++i, candidate += size_) {
      copy(vector(trial), candidate, size_);
      if (const double value = try_point(); i == 0 || value > height_) accept(value);
    }
    reach_ = 1 / sqrt(dot(vector(gradient), vector(gradient), size_));
  }

  // The two loops of Nocedal (1980). Returns the slope along it.
  double choose_direction() {
    double* along = vector(direction);
    copy(along, vector(gradient), size_);
    const int oldest = steps_ > kept ? steps_ - kept : 0;
    double shares[kept];  // NOLINT(modernize-avoid-c-arrays)
    for (int k = steps_ - 1; k >= oldest; --k) {
      shares[k % kept] = dot(move(k), along, size_) / curvatures_[k % kept];
      add_multiple(along, -shares[k % kept], fall(k), size_);
    }
    for_own(size_, [&](int i) { along[i] *= reach_; });
    for (int k = oldest; k < steps_; ++k) {
      const double excess = dot(fall(k), along, size_) / curvatures_[k % kept];
      add_multiple(along, shares[k % kept] - excess, move(k), size_);
    }
    return dot(along, vector(gradient), size_);
  }

  // Halves the step until it gains, and doubles it while the slope hardly falls (Wolfe 1969).
  bool step(double slope) {
    const double* scales = task_.scales.in(memory_.input);
    double length = 1;
    bool was_too_long = false;
    while (evaluations_ < most_evaluations) {
      for_own(size_, [&](int i) {
        vector(trial)[i] = vector(position)[i] + length * scales[i] * vector(direction)[i];
      });
      const double value = try_point();
      const double slope_there = dot(vector(direction), vector(trial_gradient), size_);
      if (value < height_ + 1e-4 * length * slope) {
        length /= 2;
        was_too_long = true;
      } else if (slope_there > 0.9 * slope && !was_too_long) {
        length *= 2;
      } else {
        if (slope_there < slope) remember(length, length * (slope - slope_there));
        accept(value);
        return true;
      }
    }
    return false;
  }

  void remember(double length, double curvature) {
    for_own(size_, [&](int i) {
      move(steps_)[i] = length * vector(direction)[i];
      fall(steps_)[i] = vector(gradient)[i] - vector(trial_gradient)[i];
    });
    curvatures_[steps_ % kept] = curvature;
    reach_ = curvature / dot(fall(steps_), fall(steps_), size_);
    ++steps_;
  }

  const AscentTask& task_;
  Memory memory_;
  int size_;
  double* work_;
  double height_ = 0;
  double reach_ = 0;              ///< The inverse curvature where the history says nothing.
  double curvatures_[kept] = {};  // NOLINT(modernize-avoid-c-arrays)
  int steps_ = 0;
  Word evaluations_ = 0;
};

}  // namespace inlier::gpu::device
