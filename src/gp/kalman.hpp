// One step of Kalman's filter, for a state of size n.
#pragma once

#include <algorithm>
#include <type_traits>

#include "gp/series.hpp"
#include "gp/small_matrix.hpp"
#include "gp/state_space.hpp"

namespace inlier::gp {

/// A belief about the state: its mean, and D = I − its covariance, which a step turns into F·D·Fᵀ.
/// The same two also hold their adjoints, and the information in later rows.
template <std::size_t n>
struct Moments {
  static constexpr std::size_t numbers = series_memory(n);

  static Moments from(const double* kept) {
    Moments moments;
    for (std::size_t j = 0; j < n; ++j) {
      moments.vector(j, 0) = *kept++;
      for (std::size_t i = j; i < n; ++i) moments.matrix(j, i) = moments.matrix(i, j) = *kept++;
    }
    return moments;
  }
  void keep(double* kept) const {
    for (std::size_t j = 0; j < n; ++j) {
      *kept++ = vector(j, 0);
      for (std::size_t i = j; i < n; ++i) *kept++ = matrix(i, j);
    }
  }

  /// A·v and A·M·Aᵀ, made exactly symmetric.
  [[nodiscard]] Moments through(const Small<n>& a) const {
    Moments moved{a * vector, a * matrix * a.transposed()};
    for (std::size_t j = 1; j < n; ++j) {
      for (std::size_t i = 0; i < j; ++i) moved.matrix(i, j) = moved.matrix(j, i);
    }
    return moved;
  }

  Small<n, 1> vector;
  Small<n> matrix;
};

template <std::size_t n>
struct SeriesRow {
  SeriesRow(const double* const* outputs, std::size_t i)
      : noise{outputs[SeriesOutput::residual][i], outputs[SeriesOutput::noise_variance][i]} {
    const double* const* next = outputs + SeriesOutput::first_loading;
    for (double& entry : h.entries) entry = (*next++)[i];
    for (double& entry : f.entries) entry = (*next++)[i];
  }

  RowNoise noise;
  Small<n, 1> h;
  Small<n> f;
};

/// What a row adds to a belief that has been carried to it.
template <std::size_t n>
struct Innovation {
  Innovation(const Moments<n>& belief, const Small<n, 1>& h, RowNoise noise)
      : cross(h - belief.matrix * h),
        error(noise.residual - dot(h, belief.vector)),
        variance(dot(h, cross) + noise.variance),
        precision(1 / variance) {}

  [[nodiscard]] Moments<n> added_to(const Moments<n>& belief) const {
    return {belief.vector + precision * (error * cross),
            belief.matrix + precision * (cross * cross.transposed())};
  }

  Small<n, 1> cross;  ///< The covariance of the state with the row.
  double error;
  double variance;
  double precision;
};

/// Calls `use` with one of `state_sizes` as an integral constant.
template <std::size_t place = 0, typename Use>
auto with_state_size(std::size_t size, Use use) {
  if constexpr (place + 1 < state_sizes.size()) {
    if (size != state_sizes[place]) return with_state_size<place + 1>(size, use);
  }
  return use(std::integral_constant<std::size_t, state_sizes[place]>());
}

}  // namespace inlier::gp
