// All that the optimiser and the samplers know of a model.
#pragma once

#include <cstddef>
#include <memory>

#include "support/random.hpp"

namespace inlier::sampling {

class Accelerator;

/// Evaluates a fixed number of positions side by side, on one thread at a time.
class Density {
 public:
  Density() = default;
  Density(const Density&) = delete;
  Density& operator=(const Density&) = delete;
  virtual ~Density() = default;

  /// Coordinate i of position k is at [i * width + k]. Where the density is zero the logarithm is
  /// minus infinity, and where it is undefined, NaN.
  virtual void evaluate(const double* positions, double* log_densities, double* gradients) = 0;
  /// For a target that `is_swept`: draws its hidden states anew, given this position.
  /// `kept` says that the position is one of the draws that count.
  virtual void sweep(const double* /*position*/, Random& /*random*/, bool /*kept*/) {}
  /// For the same: the logarithm of an unbiased estimate of the density with those states summed
  /// out, whose variance falls as 1/steps.
  virtual double annealed(const double* /*position*/, std::size_t /*steps*/, Random& /*random*/) {
    return 0;
  }
};

class Target {
 public:
  struct Shape {
    std::size_t dimension = 0;
    std::size_t dense_size = 0;   ///< Correlations are tracked among this many leading coordinates.
    std::size_t widest = 1;       ///< The largest width worth asking for: 1, 2 or 4.
    bool may_jump = false;        ///< The density may be discontinuous.
    double nanoseconds = 100;     ///< A rough cost of one position; the same on every run.
    double pass_nanoseconds = 0;  ///< The same, of a pass over any hidden states.

    /// Then each density is conditional on hidden states of its own, and its width is 1.
    [[nodiscard]] bool is_swept() const { return pass_nanoseconds > 0; }
  };

  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  [[nodiscard]] virtual Shape shape() const = 0;
  /// May be called from any thread.
  [[nodiscard]] virtual std::unique_ptr<Density> density(std::size_t width) const = 0;
  /// Null if all is to run on the CPU.
  [[nodiscard]] virtual Accelerator* accelerator() const { return nullptr; }
};

}  // namespace inlier::sampling
