// x = centre + L·z, where z is roughly a standard normal. L is the metric's square root.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

namespace inlier::sampling {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

template <typename Dense>
std::span<const double> as_span(const Dense& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

/// A linear map that is dense among the leading coordinates and diagonal among the rest.
struct Stretch {
  Matrix dense;
  Vector diagonal;

  static Stretch from_scales(const Vector& scales, std::size_t dense_size);

  [[nodiscard]] Eigen::Index size() const { return dense.rows() + diagonal.size(); }
  [[nodiscard]] Vector operator*(const Vector& z) const;
  [[nodiscard]] Stretch operator*(const Stretch& inner) const;
  [[nodiscard]] Stretch transposed() const { return {dense.transpose(), diagonal}; }
  [[nodiscard]] Stretch inverse() const;
  [[nodiscard]] double log_volume() const;
  /// The standard deviation that it gives each coordinate of a standard normal.
  [[nodiscard]] Vector widths() const;
};

/// L is refined by multiplying it, and never by factorising a covariance. So it can describe
/// parameters whose correlation differs from 1 by less than a double resolves.
struct Whitening {
  Vector centre;
  Stretch root;

  /// For `width` positions side by side: coordinate i of position k is at [i * width + k].
  template <int width>
  void to_positions(const double* z, double* x) const {
    multiply<width>(root.dense, z, x);
    for (Eigen::Index i = 0; i < centre.size(); ++i) Lanes<width>(x + i * width) += centre[i];
  }

  template <int width>
  void to_whitened_gradients(const double* by_x, double* by_z) const {
    multiply<width>(root.dense.transpose(), by_x, by_z);
  }

 private:
  template <int width>
  using Lanes = Eigen::Map<Eigen::Array<double, width, 1>>;
  template <int width>
  using ConstLanes = Eigen::Map<const Eigen::Array<double, width, 1>>;

  template <int width, typename Dense>
  void multiply(const Dense& dense, const double* in, double* out) const {
    const Eigen::Index n = dense.rows();
    if (width == 1 && n > 8) {
      Eigen::Map<Vector>(out, n).noalias() = dense * Eigen::Map<const Vector>(in, n);
    } else {
      for (Eigen::Index i = 0; i < n; ++i) {
        Eigen::Array<double, width, 1> sum = Eigen::Array<double, width, 1>::Zero();
        for (Eigen::Index j = 0; j < n; ++j) sum += dense(i, j) * ConstLanes<width>(in + j * width);
        Lanes<width>(out + i * width) = sum;
      }
    }
    for (Eigen::Index i = n; i < centre.size(); ++i) {
      Lanes<width>(out + i * width) = root.diagonal[i - n] * ConstLanes<width>(in + i * width);
    }
  }
};

}  // namespace inlier::sampling
