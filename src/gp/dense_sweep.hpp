// The sweep on a dense covariance K, by rank-one updates of its inverse.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "gp/dense_solver.hpp"
#include "gp/sweep.hpp"

namespace inlier::gp {

class DenseSweep : public Sweep {
 public:
  /// Takes what `DenseSolver::factorise` does, and calls that.
  void start(DenseSolver& solver, double* kernel, std::span<const double> variances,
             std::span<const double> residuals);

  void begin_pass() override {}
  Cavity cavity(std::size_t row) override;
  void settle(std::size_t row, RowNoise noise) override;
  double log_density(std::size_t first, std::span<const RowNoise> run) override;
  void replace(std::size_t first, std::span<const RowNoise> run) override;

 private:
  Eigen::MatrixXd kernel_;  ///< Only the lower triangle is kept, of the next too.
  Eigen::MatrixXd precision_;
  Eigen::VectorXd residuals_;
  Eigen::VectorXd variances_;
  Eigen::VectorXd column_;  ///< Of the precision, for the row at hand.
  Eigen::VectorXd covariances_;
  double cavity_variance_ = 0;
};

}  // namespace inlier::gp
