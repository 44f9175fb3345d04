// A mixture of Student-t distributions, as a proposal.
#pragma once

#include <vector>

#include "sample/integrand.hpp"

namespace inlier::sampling {

struct Blob {
  /// With covariance AᵀA. It comes from A itself, so that no condition number is squared.
  Blob(double share, Vector centre, Matrix a);
  /// With the weighted mean and covariance of some points, widened if they are few. The weights add
  /// up to the number of independent points that they are worth, which is its share.
  static Blob around(const Points& points, const Vector& weights);

  [[nodiscard]] double log_volume() const { return root.diagonal().array().log().sum(); }
  [[nodiscard]] Points whitened(const Points& points) const;

  double weight;
  Vector mean;
  Matrix root;  ///< The covariance's lower triangular root.
};

/// Degrees of freedom at which the tails are almost those of a normal distribution.
inline constexpr double nearly_normal = 50;

struct Mixture {
  std::vector<Blob> blobs;  ///< Their weights add up to 1.
  double freedom = 0;       ///< Degrees of freedom.

  void normalise();
  /// A point for each number in (0, 1), from the blob whose stretch of that range holds it.
  [[nodiscard]] Points draw(const Vector& choices, Random& random) const;

  struct Densities {
    Vector logarithms;
    Matrix shares;  ///< Of each blob, a column, in each point's density.
  };
  [[nodiscard]] Densities at(const Points& points) const;
};

/// The column of the largest entry in each row.
Indices largest_of_rows(const Matrix& shares);

}  // namespace inlier::sampling
