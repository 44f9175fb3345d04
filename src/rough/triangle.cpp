#include "rough/triangle.hpp"

#include <cmath>

namespace inlier::rough {

Triangle::Triangle(Eigen::Ref<Matrix> columns, double least)
    : r_(Matrix::Zero(columns.cols(), columns.cols())) {
  for (Index j = 0; j < columns.cols(); ++j) {
    const double length = columns.col(j).norm();
    if (!(length > least * r_.col(j).norm()) || std::isinf(length)) continue;
    r_(j, j) = length;
    columns.col(j) *= 1 / length;
    for (Index k = j + 1; k < columns.cols(); ++k) {
      r_(j, k) = columns.col(j).dot(columns.col(k));
      columns.col(k) -= r_(j, k) * columns.col(j);
    }
  }
}

Vector Triangle::nearest_to(Index column) const {
  Vector found = r_.col(column).head(column);
  for (Index j = column; j-- > 0;) {
    found[j] = counts(j) ? found[j] / r_(j, j) : 0;
    found.head(j) -= found[j] * r_.col(j).head(j);
  }
  return found;
}

Matrix Triangle::root() const {
  Matrix inverse = Matrix::Zero(size(), size());
  for (Index j = 0; j < size(); ++j) {
    if (!counts(j)) continue;
    inverse(j, j) = 1 / r_(j, j);
    inverse.col(j).head(j) = -nearest_to(j) / r_(j, j);
  }
  return inverse;
}

double Triangle::log_determinant() const {
  double sum = 0;
  for (Index j = 0; j < size(); ++j) sum += counts(j) ? std::log(r_(j, j)) : 0;
  return sum;
}

}  // namespace inlier::rough
