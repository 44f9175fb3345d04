#include "gp/dense_sweep.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>

namespace inlier::gp {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Past this many times the kernel's variance, a row's own would swamp the cavity's in rounding.
constexpr double swamping = 1e3;

void take_column(const MatrixXd& lower, Index i, VectorXd& column) {
  column.resize(lower.rows());
  column.head(i) = lower.row(i).head(i);
  column.tail(lower.rows() - i) = lower.col(i).tail(lower.rows() - i);
}

}  // namespace

void DenseSweep::start(DenseSolver& solver, double* kernel, std::span<const double> variances,
                       std::span<const double> residuals) {
  for (MatrixXd* matrix : {&kernel_, &precision_}) {
    matrix->setZero(std::ssize(residuals), std::ssize(residuals));
  }
  unpack(kernel, kernel_layout(residuals.size(), 1), kernel_);
  double unused = 0;
  solver.factorise(kernel, variances, residuals, &unused);
  solver.precision(precision_);
  variances_ = VectorXd::Map(variances.data(), kernel_.rows());
  residuals_ = VectorXd::Map(residuals.data(), kernel_.rows());
}

// The other rows predict row i with the weights −Pᵢⱼ/Pᵢᵢ, and miss it with the variance 1/Pᵢᵢ.
Cavity DenseSweep::cavity(std::size_t row) {
  const auto i = static_cast<Index>(row);
  take_column(precision_, i, column_);
  const double missed = 1 / column_[i];
  column_[i] = 0;
  cavity_variance_ = missed - variances_[i];
  if (variances_[i] > swamping * kernel_(i, i)) {
    take_column(kernel_, i, covariances_);
    cavity_variance_ = kernel_(i, i) + missed * column_.dot(covariances_);
  }
  cavity_variance_ = std::max(cavity_variance_, 0.0);
  return {-missed * column_.dot(residuals_), cavity_variance_};
}

// Sherman and Morrison's formula. Row i itself is only scaled, which no subtraction would do well.
void DenseSweep::settle(std::size_t row, RowNoise noise) {
  const auto i = static_cast<Index>(row);
  residuals_[i] = noise.residual;
  const double change = noise.variance - variances_[i];
  if (std::abs(change) <= 1e-13 * noise.variance) return;
  const double missed = cavity_variance_ + noise.variance;
  const double scale = 1 / (precision_(i, i) * missed);
  const Index size = column_.size();
  for (Index j = 0; j < size; ++j) {
    precision_.col(j).tail(size - j) -= (change * scale * column_[j]) * column_.tail(size - j);
  }
  precision_.row(i).head(i) *= scale;
  precision_.col(i).tail(size - i) *= scale;
  precision_(i, i) = 1 / missed;
  variances_[i] = noise.variance;
}

// The same for a block of rows, whose covariance given the others is the inverse of its block of P.
double DenseSweep::log_density(std::size_t first, std::span<const RowNoise> run) {
  const auto start = static_cast<Index>(first);
  const Index size = std::ssize(run);
  const Index after = residuals_.size() - start - size;
  MatrixXd covariance =
      precision_.block(start, start, size, size).llt().solve(MatrixXd::Identity(size, size));
  VectorXd errors = covariance * (precision_.block(start, 0, size, start) * residuals_.head(start) +
                                  precision_.block(start + size, start, after, size).transpose() *
                                      residuals_.tail(after));
  for (Index i = 0; i < size; ++i) {
    const RowNoise& noise = run[static_cast<std::size_t>(i)];
    covariance(i, i) += noise.variance - variances_[start + i];
    errors[i] += noise.residual;
  }
  const Eigen::LLT<MatrixXd> factor(covariance);
  if (factor.info() != Eigen::Success) return std::numeric_limits<double>::quiet_NaN();
  return -factor.matrixLLT().diagonal().array().log().sum() -
         0.5 * errors.dot(factor.solve(errors));
}

void DenseSweep::replace(std::size_t first, std::span<const RowNoise> run) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    cavity(first + i);
    settle(first + i, run[i]);
  }
}

}  // namespace inlier::gp
