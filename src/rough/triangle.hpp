// Least squares that keeps its columns in order and passes over those that add nothing.
#pragma once

#include "rough/statistics.hpp"

namespace inlier::rough {

/// The factor R of a matrix whose last column is the residual, by modified Gram-Schmidt, which is
/// backward stable for least squares (Björck 1967). A pivoting QR would lose the order, and with it
/// the split into linear and nonlinear parameters.
class Triangle {
 public:
  /// It leaves Q in the columns. A column counts only if more than `least` of its length is new.
  explicit Triangle(Eigen::Ref<Matrix> columns, double least = 1e-13);

  [[nodiscard]] Index size() const { return r_.rows() - 1; }
  [[nodiscard]] bool counts(Index column) const { return r_(column, column) > 0; }
  [[nodiscard]] const Matrix& factor() const { return r_; }
  /// The combination of the columns before `column` that comes closest to it.
  [[nodiscard]] Vector nearest_to(Index column) const;
  [[nodiscard]] Vector solution() const { return nearest_to(size()); }
  /// The inverse of R: a square root of the covariance of the solution.
  [[nodiscard]] Matrix root() const;
  [[nodiscard]] double log_determinant() const;

 private:
  Matrix r_;
};

}  // namespace inlier::rough
