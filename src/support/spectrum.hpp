// Eigenvalues and eigenvectors of a symmetric matrix, compiled once.
#pragma once

#include <Eigen/Core>

namespace inlier {

struct Spectrum {
  explicit Spectrum(const Eigen::MatrixXd& symmetric);

  /// The matrix with these eigenvectors and other eigenvalues.
  [[nodiscard]] Eigen::MatrixXd with(const Eigen::VectorXd& others) const;

  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;
};

}  // namespace inlier
