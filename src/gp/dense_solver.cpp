#include "gp/dense_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "gp/log_sum.hpp"

namespace inlier::gp {
namespace {

// Beyond this the matrices of all the lanes no longer fit the second-level cache.
constexpr std::size_t most_rows_side_by_side = 112;

}  // namespace

std::size_t best_width(std::size_t rows) {
  return rows <= most_rows_side_by_side ? simd::chosen_instruction_set().lanes : 1;
}

simd::PanelLayout kernel_layout(std::size_t rows, std::size_t width) {
  return {simd::panel_routines(width).height, rows + 1};
}

simd::PanelLayout cross_layout(std::size_t targets, std::size_t rows, std::size_t width) {
  return {simd::panel_routines(width).height, targets, rows};
}

DenseSolver::DenseSolver(std::size_t rows, std::size_t width)
    : rows_(rows),
      width_(width),
      routines_(simd::panel_routines(width)),
      factor_{nullptr, kernel_layout(rows, width)},
      whitened_(rows * width) {}

void DenseSolver::factorise(double* kernel, std::span<const double> variances,
                            std::span<const double> residuals, double* totals) {
  factor_.data = kernel;
  const simd::PanelLayout& layout = factor_.layout;
  const std::size_t stride = layout.height * width_;
  // As the last row, r comes out as L⁻¹r.
  double* last = kernel + layout.at(rows_, 0) * width_;
  for (std::size_t row = 0; row < rows_; ++row) {
    double* diagonal = kernel + layout.at(row, row) * width_;
    for (std::size_t k = 0; k < width_; ++k) {
      diagonal[k] += variances[row * width_ + k];
      last[row * stride + k] = residuals[row * width_ + k];
    }
  }
  routines_.factorise(factor_, rows_);
  std::array<LogSum, simd::most_lanes> log_inverses;
  std::array<double, simd::most_lanes> squares{};
  for (std::size_t row = 0; row < rows_; ++row) {
    const double* diagonal = kernel + layout.at(row, row) * width_;
    for (std::size_t k = 0; k < width_; ++k) {
      const double z = whitened_[row * width_ + k] = last[row * stride + k];
      squares[k] += z * z;
      log_inverses[k].add(diagonal[k]);
    }
  }
  for (std::size_t k = 0; k < width_; ++k) {
    totals[k] +=
        log_inverses[k].total() - 0.5 * (squares[k] + static_cast<double>(rows_) * log_two_pi);
  }
}

// U = L⁻ᵀ, so that K⁻¹ = U·Uᵀ. It leaves α = K⁻¹r in `products_` and K⁻¹'s diagonal in `squares_`.
simd::Panels DenseSolver::invert() {
  const simd::PanelLayout layout{routines_.height, rows_, rows_};
  scratch_.resize(layout.size() * width_);
  for (std::size_t panel = 0; panel < layout.panels(); ++panel) {
    const std::size_t first = panel * layout.height;
    std::fill(scratch_.data() + layout.at(first, first) * width_,
              scratch_.data() + layout.start(panel + 1) * width_, 0);
  }
  for (std::size_t row = 0; row < rows_; ++row) {
    std::fill_n(&scratch_[layout.at(row, row) * width_], width_, 1);
  }
  const simd::Panels inverse{scratch_.data(), layout, /*upper=*/true};
  routines_.solve(factor_, inverse);
  products_.resize(layout.panels() * layout.height * width_);
  squares_.resize(products_.size());
  routines_.project(inverse, whitened_.data(), products_.data(), squares_.data());
  return inverse;
}

// By K it is (ααᵀ − K⁻¹)/2, where each entry below the diagonal stands for two; by r it is −α.
void DenseSolver::differentiate(double* adjoints) {
  const simd::Panels inverse = invert();
  const AdjointLayout places(rows_);
  const simd::PanelLayout triangle{routines_.height, rows_};
  double* next = adjoints;
  triangle.for_each(
      [&](std::size_t row, std::size_t column) { *next++ = products_[row] * products_[column]; });
  routines_.subtract_gram({adjoints, triangle}, inverse);
  for (std::size_t row = 0; row < rows_; ++row) {
    adjoints[places.of_variance(row)] = 0.5 * adjoints[triangle.at(row, row)];
    adjoints[places.of_residual(row)] = -products_[row];
  }
}

void DenseSolver::precision(Eigen::MatrixXd& lower) {
  const simd::Panels inverse = invert();
  const simd::PanelLayout triangle{routines_.height, rows_};
  negated_.assign(triangle.size(), 0);
  routines_.subtract_gram({negated_.data(), triangle}, inverse);
  unpack(negated_.data(), triangle, lower);
  lower *= -1;
}

void unpack(const double* triangle, const simd::PanelLayout& layout, Eigen::MatrixXd& lower) {
  for (Eigen::Index j = 0; j < lower.cols(); ++j) {
    for (Eigen::Index i = j; i < lower.rows(); ++i) {
      lower(i, j) = triangle[layout.at(static_cast<std::size_t>(i), static_cast<std::size_t>(j))];
    }
  }
}

DenseSolver::Conditional DenseSolver::condition(double* cross, std::size_t targets) {
  const simd::Panels rows{cross, {routines_.height, targets, rows_}};
  routines_.solve(factor_, rows);
  products_.resize(rows.layout.panels() * routines_.height * width_);
  squares_.resize(products_.size());
  routines_.project(rows, whitened_.data(), products_.data(), squares_.data());
  return {products_, squares_};
}

void DenseSolver::correlate(double* cross, const double* prior, std::span<double> normals) {
  const std::size_t targets = normals.size();
  const simd::PanelLayout layout{routines_.height, targets};
  simd::Buffer conditional(prior, prior + layout.size());
  if (cross != nullptr) {
    routines_.subtract_gram({conditional.data(), layout}, {cross, {layout.height, targets, rows_}});
  }
  // A smooth curve on a fine grid is singular, and rounding then leaves it slightly negative. The
  // least addition to the diagonal that mends this is used.
  const auto diagonal = [&](std::size_t row) { return layout.at(row, row); };
  for (int exponent = -13; exponent < 0; exponent += 2) {
    scratch_ = conditional;
    for (std::size_t row = 0; row < targets; ++row) {
      scratch_[diagonal(row)] +=
          std::pow(10, exponent) * prior[diagonal(row)] + std::numeric_limits<double>::min();
    }
    routines_.factorise({scratch_.data(), layout}, targets);
    if (std::isfinite(scratch_[diagonal(targets - 1)])) break;
  }
  for (std::size_t row = targets; row-- > 0;) {
    normals[row] /= scratch_[diagonal(row)];
    for (std::size_t column = 0; column < row; ++column) {
      normals[row] += scratch_[layout.at(row, column)] * normals[column];
    }
  }
}

}  // namespace inlier::gp
