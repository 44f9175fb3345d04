// Exact draws from the joint prior, `require` included.
#pragma once

#include <mutex>

#include "model/coordinates.hpp"
#include "model/vector_function.hpp"
#include "sample/integrand.hpp"

namespace inlier::fitting {

class PriorDraws {
 public:
  /// Measures the share of the priors that `require` keeps to this relative error, if it can. Fails
  /// if that share is too small to draw from. No prior may be flat.
  PriorDraws(const model::Problem& problem, const model::Coordinates& coordinates,
             std::uint64_t seed, double wanted_error, const Workers& workers);

  /// In the sampler's coordinates. May be called from any thread.
  sampling::Points draw(Eigen::Index count, sampling::Random& random) const;

  [[nodiscard]] double log_share() const { return log_share_; }
  [[nodiscard]] double log_share_error() const { return log_share_error_; }

 private:
  /// Columns of coordinates, each followed by how many conditions it breaks.
  sampling::Matrix unrestricted(Eigen::Index count, sampling::Random& random) const;

  Eigen::Index dimension_;
  mutable std::mutex mutex_;
  mutable model::VectorFunction from_cube_;
  double log_share_ = 0;
  double log_share_error_ = 0;
};

}  // namespace inlier::fitting
