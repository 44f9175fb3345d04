// A normal vector r with covariance K = F + shift·I, but for a few variances, where F is fixed.
// With F's eigenvectors at hand, the cost grows as the square of the rows.
#pragma once

#include <span>

#include "gp/dense_solver.hpp"
#include "support/spectrum.hpp"

namespace inlier::gp {

/// A rough cost of the log density alone.
inline double spectral_nanoseconds(std::size_t rows) {
  return 200 + static_cast<double>(rows) * (20 + 0.3 * static_cast<double>(rows));
}

/// For any threads.
class SpectralSolver {
 public:
  /// F is the kernel, laid out for a width of 1, plus these variances.
  SpectralSolver(const double* kernel, std::span<const double> fixed_variances);

  /// Adds the log density to `total`. Does nothing and gives false if a `DenseSolver` would be the
  /// sooner done or the more accurate.
  ///
  /// `adjoints` may be null. It gets none by the kernel, and the rows whose variance is their fixed
  /// one plus `shift` share that by the shift equally.
  bool solve(double shift, std::span<const double> variances, std::span<const double> residuals,
             double& total, double* adjoints) const;

 private:
  Eigen::ArrayXd fixed_variances_;
  Spectrum spectrum_;
};

}  // namespace inlier::gp
