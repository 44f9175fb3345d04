// A normal vector r with covariance K = kernel + diag(variances), by Cholesky's factorisation.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "simd/bound_program.hpp"
#include "simd/panels.hpp"

namespace inlier::gp {

/// A gradient takes over a second here, and four chains 2 GB.
inline constexpr std::size_t most_dense_rows = 5000;

/// A rough cost of the log density alone.
inline double dense_nanoseconds(std::size_t rows) {
  const auto size = static_cast<double>(rows);
  return 200 + size * size * (0.3 + 0.004 * size);
}

/// Parameter sets that are worth solving side by side: 1, or the lanes.
std::size_t best_width(std::size_t rows);

/// Where the kernel's values go, for `rows` rows. It has one row more, for the solver's own use.
simd::PanelLayout kernel_layout(std::size_t rows, std::size_t width);
/// The same for the covariances of `targets` new values with those rows.
simd::PanelLayout cross_layout(std::size_t targets, std::size_t rows, std::size_t width);

/// Fills the lower triangle of a matrix, for a width of 1.
void unpack(const double* triangle, const simd::PanelLayout& layout, Eigen::MatrixXd& lower);

/// Where `DenseSolver::differentiate` puts each derivative of the log density.
struct AdjointLayout {
  explicit AdjointLayout(std::size_t count) : rows(count), pairs(kernel_layout(count, 1)) {}

  [[nodiscard]] std::size_t of_variance(std::size_t row) const { return pairs.size() + row; }
  [[nodiscard]] std::size_t of_residual(std::size_t row) const { return of_variance(rows + row); }
  /// For any entry of `pairs`. Those that the solver ignores share a place that stays zero.
  [[nodiscard]] std::size_t of_kernel(std::size_t row, std::size_t column) const {
    if (row >= rows || column > row) return size() - 1;
    return row == column ? of_variance(row) : pairs.at(row, column);
  }
  [[nodiscard]] std::size_t size() const { return of_residual(rows) + 1; }

  std::size_t rows;
  simd::PanelLayout pairs;
};

/// In every array, item i of parameter set k is at [i * width + k].
class DenseSolver {
 public:
  DenseSolver(std::size_t rows, std::size_t width);

  /// Overwrites `kernel`, which the other calls go on to use. Adds each set's log density to
  /// `totals`: NaN if its covariance is not positive.
  void factorise(double* kernel, std::span<const double> variances,
                 std::span<const double> residuals, double* totals);

  /// For a width of 1.
  void differentiate(double* adjoints);

  /// For a width of 1: the lower triangle of K⁻¹, in a matrix of the right size.
  void precision(Eigen::MatrixXd& lower);

  struct Conditional {
    std::span<const double> means;
    std::span<const double> explained;  ///< By how much r lowers each variance.
  };
  /// Of new values with these covariances, which are overwritten.
  Conditional condition(double* cross, std::size_t targets);

  /// For a width of 1, after `condition` on the same `cross`: turns standard normal numbers into
  /// one joint deviation from the means. `prior` is the targets' own kernel. With a null `cross`,
  /// the deviation is the prior's.
  void correlate(double* cross, const double* prior, std::span<double> normals);

 private:
  simd::Panels invert();

  std::size_t rows_;
  std::size_t width_;
  simd::PanelRoutines routines_;
  simd::Panels factor_;
  simd::Buffer whitened_;  ///< L⁻¹r.
  simd::Buffer scratch_;
  simd::Buffer products_;
  simd::Buffer squares_;
  simd::Buffer negated_;
};

}  // namespace inlier::gp
