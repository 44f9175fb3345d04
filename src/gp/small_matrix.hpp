// Matrices of a few numbers, as plain loops. The compiler keeps the smallest in registers, where
// Eigen's vector instructions send them through memory and make a filter half as slow again.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

namespace inlier::gp {

template <std::size_t rows, std::size_t columns = rows>
struct Small {
  static Small identity() {
    Small result{};
    for (std::size_t i = 0; i < rows; ++i) result(i, i) = 1;
    return result;
  }

  double& operator()(std::size_t i, std::size_t j) { return entries[j * rows + i]; }
  double operator()(std::size_t i, std::size_t j) const { return entries[j * rows + i]; }

  [[nodiscard]] Small<columns, rows> transposed() const {
    Small<columns, rows> result;
    for (std::size_t j = 0; j < columns; ++j) {
      for (std::size_t i = 0; i < rows; ++i) result(j, i) = (*this)(i, j);
    }
    return result;
  }

  static Small each(const auto& entry) {
    Small result;
    for (std::size_t i = 0; i < rows * columns; ++i) result.entries[i] = entry(i);
    return result;
  }
  friend Small operator+(const Small& a, const Small& b) {
    return each([&](std::size_t i) { return a.entries[i] + b.entries[i]; });
  }
  friend Small operator-(const Small& a, const Small& b) {
    return each([&](std::size_t i) { return a.entries[i] - b.entries[i]; });
  }
  friend Small operator*(double factor, const Small& a) {
    return each([&](std::size_t i) { return factor * a.entries[i]; });
  }
  friend double dot(const Small& a, const Small& b) { return (a.transposed() * b)(0, 0); }

  template <std::size_t more>
  Small<rows, more> operator*(const Small<columns, more>& right) const {
    Small<rows, more> result;
    for (std::size_t j = 0; j < more; ++j) {
#pragma omp simd if (simd : rows > 3)
      for (std::size_t i = 0; i < rows; ++i) {
        double sum = (*this)(i, 0) * right(0, j);
#pragma GCC unroll 16
        for (std::size_t k = 1; k < columns; ++k) sum += (*this)(i, k) * right(k, j);
        result(i, j) = sum;
      }
    }
    return result;
  }

  std::array<double, rows * columns> entries;  ///< Column after column. Clearing them is costly.
};

/// Replaces each right side B by A⁻¹B, and returns the size of A's determinant. Cofactors would
/// lose too many digits beyond two rows, so there it is Gauss and Jordan's elimination.
template <std::size_t n, std::size_t... columns>
double solve(Small<n> a, Small<n, columns>&... rights) {
  if constexpr (n == 2) {
    const double determinant = a(0, 0) * a(1, 1) - a(0, 1) * a(1, 0);
    const Small<2> cofactors{{a(1, 1), -a(1, 0), -a(0, 1), a(0, 0)}};
    ((rights = (1 / determinant) * (cofactors * rights)), ...);
    return std::abs(determinant);
  }
  double determinant = 1;
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    Small<n, 1> column;
    for (std::size_t i = 0; i < n; ++i) {
      column(i, 0) = a(i, k);
      if (i > k && std::abs(a(i, k)) > std::abs(a(pivot, k))) pivot = i;
    }
    const double lead = std::exchange(column(pivot, 0), column(k, 0));
    determinant *= lead;
    const auto eliminate = [&]<std::size_t width>(Small<n, width>& side, std::size_t from) {
      for (std::size_t j = from; j < width; ++j) {
        const double share = std::exchange(side(pivot, j), side(k, j)) * (1 / lead);
        for (std::size_t i = 0; i < n; ++i) side(i, j) -= share * column(i, 0);
        side(k, j) = share;
      }
    };
    eliminate(a, k + 1);
    (eliminate(rights, 0), ...);
  }
  return std::abs(determinant);
}

}  // namespace inlier::gp
