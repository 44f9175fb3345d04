// Estimates the metric from draws and their gradients.
#pragma once

#include "sample/whitening.hpp"

namespace inlier::sampling {

/// Sums over draws, in whitened coordinates, where all are of order one and none cancels.
class Moments {
 public:
  Moments(Eigen::Index size, Eigen::Index dense_size);

  void add(const double* position, const double* gradient);
  void add(const Moments& other);

  struct Update {
    Vector shift;
    Stretch stretch;
    /// How far off the whitening was: a logarithm of a factor, 0 if it was right.
    double change = 0;
  };
  /// The map that brings the draws closest to a standard normal in Fisher divergence: its square Σ
  /// solves Σ·cov(gradient)·Σ = cov(position). For a normal target that is exact from a few draws.
  /// Gradients know nothing of jumps, so with `may_jump` no scale exceeds that of the draws by
  /// much.
  [[nodiscard]] Update update(bool may_jump) const;

 private:
  struct Sums {
    Vector values;
    Vector squares;
    Matrix products;  ///< The lower triangle.

    void add(const double* draw);
    void add(const Sums& other);
    [[nodiscard]] Vector variances(double count) const;
    [[nodiscard]] Matrix covariance(double count) const;
  };

  double count_ = 0;
  Sums positions_;
  Sums gradients_;
};

}  // namespace inlier::sampling
