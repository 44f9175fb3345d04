#include "support/spectrum.hpp"

#include <Eigen/Eigenvalues>

namespace inlier {

Spectrum::Spectrum(const Eigen::MatrixXd& symmetric) {
  if (symmetric.size() == 0) return;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  values = solver.eigenvalues();
  vectors = solver.eigenvectors();
}

Eigen::MatrixXd Spectrum::with(const Eigen::VectorXd& others) const {
  return vectors * others.asDiagonal() * vectors.transpose();
}

}  // namespace inlier
