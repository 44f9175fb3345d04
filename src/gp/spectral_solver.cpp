#include "gp/spectral_solver.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <vector>

#include "gp/log_sum.hpp"

namespace inlier::gp {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Every eigenvalue is off by about ε of the largest.
constexpr double worst_condition = 1e7;
constexpr double most_odd_share = 0.2;

MatrixXd fixed_covariance(const double* kernel, const Eigen::ArrayXd& variances) {
  MatrixXd lower = MatrixXd::Zero(variances.size(), variances.size());
  unpack(kernel, kernel_layout(static_cast<std::size_t>(variances.size()), 1), lower);
  lower.diagonal().array() += variances;
  return lower;
}

double log_determinant(const Eigen::LLT<MatrixXd>& factor) {
  return 2 * factor.matrixLLT().diagonal().array().log().sum();
}

}  // namespace

SpectralSolver::SpectralSolver(const double* kernel, std::span<const double> fixed_variances)
    : fixed_variances_(Eigen::ArrayXd::Map(fixed_variances.data(), std::ssize(fixed_variances))),
      spectrum_(fixed_covariance(kernel, fixed_variances_)) {}

// P = (F + shift·I)⁻¹ = Q·W·Qᵀ. The density is that of the plain rows, times that of the odd ones
// given them; so no huge residual or variance ever meets P. Given the plain rows, the odd ones
// would have the covariance S, the inverse of their block of P, and with their own variances they
// have T.
bool SpectralSolver::solve(double shift, std::span<const double> variances,
                           std::span<const double> residuals, double& total,
                           double* adjoints) const {
  const Index rows = fixed_variances_.size();
  const Eigen::ArrayXd values = spectrum_.values.array() + shift;
  const Eigen::ArrayXd plain = fixed_variances_ + shift;
  const VectorXd excess = Eigen::ArrayXd::Map(variances.data(), rows) - plain;
  std::vector<Index> odd;
  for (Index i = 0; i < rows; ++i) {
    if (!(std::abs(excess[i]) <= 1e-13 * plain[i])) odd.push_back(i);
  }
  const Index count = std::ssize(odd);
  if (!(values[0] * worst_condition > values[rows - 1]) ||
      static_cast<double>(count) > most_odd_share * static_cast<double>(rows)) {
    return false;
  }
  const MatrixXd& q = spectrum_.vectors;
  VectorXd r = VectorXd::Map(residuals.data(), rows);
  const VectorXd odd_residuals = r(odd);
  r(odd).setZero();
  const VectorXd rotated = q.transpose() * r;
  VectorXd weighted = rotated.array() / values;

  const MatrixXd q_odd = q(odd, Eigen::all).transpose();
  const MatrixXd weighted_odd = q_odd.array().colwise() / values;
  const MatrixXd identity = MatrixXd::Identity(count, count);
  const Eigen::LLT<MatrixXd> block(MatrixXd(q_odd.transpose() * weighted_odd));
  const MatrixXd s = block.solve(identity);
  const VectorXd pull = q_odd.transpose() * weighted;
  const VectorXd means = -s * pull;
  const Eigen::LLT<MatrixXd> t(MatrixXd(s + MatrixXd(VectorXd(excess(odd)).asDiagonal())));
  if (block.info() != Eigen::Success || t.info() != Eigen::Success) return false;
  const VectorXd errors = odd_residuals - means;
  const VectorXd odd_alpha = t.solve(errors);
  LogSum log_values;
  for (const double value : values) log_values.add(value);
  total -=
      0.5 * (rotated.dot(weighted) + pull.dot(means) + errors.dot(odd_alpha) + log_values.total() +
             log_determinant(block) + log_determinant(t) + static_cast<double>(rows) * log_two_pi);
  if (adjoints == nullptr) return true;

  // α = K⁻¹r is P·r, once the odd rows hold what they would have been as plain ones.
  weighted += weighted_odd * (means + s * odd_alpha);
  VectorXd alpha = q * weighted;
  alpha(odd).setZero();
  // K⁻¹ = P − V·(S − S·T⁻¹·S)·Vᵀ, for P's odd columns V. Its odd block is T⁻¹.
  const MatrixXd t_inverse = t.solve(identity);
  const MatrixXd lost = s - MatrixXd(s * t_inverse) * s;
  const MatrixXd gram = weighted_odd.transpose() * weighted_odd;
  const double plain_trace =
      values.inverse().sum() - lost.cwiseProduct(gram).sum() - t_inverse.trace();
  const AdjointLayout places(static_cast<std::size_t>(rows));
  auto by_variance = VectorXd::Map(adjoints + places.of_variance(0), rows);
  by_variance.setConstant(0.5 * (alpha.squaredNorm() - plain_trace) /
                          static_cast<double>(rows - count));
  by_variance(odd) = 0.5 * (odd_alpha.cwiseAbs2() - t_inverse.diagonal());
  alpha(odd) = odd_alpha;
  VectorXd::Map(adjoints + places.of_residual(0), rows) = -alpha;
  return true;
}

}  // namespace inlier::gp
