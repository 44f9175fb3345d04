#include "sample/whitening.hpp"

#include <Eigen/LU>

namespace inlier::sampling {
namespace {

// Rows may differ by many orders of magnitude, which would mislead the pivoting.
struct BalancedLu {
  explicit BalancedLu(const Matrix& matrix)
      : row_sizes(matrix.rowwise().stableNorm()),
        lu(row_sizes.cwiseInverse().asDiagonal() * matrix) {}
  Vector row_sizes;
  Eigen::PartialPivLU<Matrix> lu;
};

}  // namespace

Stretch Stretch::from_scales(const Vector& scales, std::size_t dense_size) {
  const auto n = static_cast<Eigen::Index>(dense_size);
  return {scales.head(n).asDiagonal(), scales.tail(scales.size() - n)};
}

Vector Stretch::operator*(const Vector& z) const {
  Vector x(size());
  x.head(dense.rows()).noalias() = dense * z.head(dense.rows());
  x.tail(diagonal.size()) = diagonal.cwiseProduct(z.tail(diagonal.size()));
  return x;
}

Stretch Stretch::operator*(const Stretch& inner) const {
  return {dense * inner.dense, diagonal.cwiseProduct(inner.diagonal)};
}

Stretch Stretch::inverse() const {
  if (dense.size() == 0) return {dense, diagonal.cwiseInverse()};
  const BalancedLu balanced(dense);
  return {balanced.lu.inverse() * balanced.row_sizes.cwiseInverse().asDiagonal(),
          diagonal.cwiseInverse()};
}

Vector Stretch::widths() const {
  Vector all(size());
  all << dense.rowwise().norm(), diagonal;
  return all;
}

double Stretch::log_volume() const {
  const double of_diagonal = diagonal.array().log().sum();
  if (dense.size() == 0) return of_diagonal;
  const BalancedLu balanced(dense);
  return of_diagonal + balanced.row_sizes.array().log().sum() +
         balanced.lu.matrixLU().diagonal().array().abs().log().sum();
}

}  // namespace inlier::sampling
