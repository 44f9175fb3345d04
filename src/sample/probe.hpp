// The density at one position at a time, in whitened coordinates.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>

#include "sample/target.hpp"
#include "sample/whitening.hpp"

namespace inlier::sampling {

class Probe {
 public:
  explicit Probe(const Target& target)
      : density_(target.density(1)),
        position_(target.shape().dimension),
        gradient_(target.shape().dimension) {}

  /// Both give minus infinity unless the density and its gradient are finite.
  double at(const Vector& position) {
    double log_density = 0;
    density_->evaluate(position.data(), &log_density, gradient_.data());
    ++evaluations_;
    return std::isfinite(log_density + gradient_.sum()) ? log_density
                                                        : -std::numeric_limits<double>::infinity();
  }

  double operator()(const Whitening& whitening, const Vector& z, Vector& gradient) {
    whitening.to_positions<1>(z.data(), position_.data());
    const double log_density = at(position_);
    gradient.resize(z.size());
    whitening.to_whitened_gradients<1>(gradient_.data(), gradient.data());
    return log_density;
  }

  void sweep(const Vector& position, Random& random) {
    density_->sweep(position.data(), random, /*kept=*/false);
    ++evaluations_;
  }

  /// Where the last whitened position lay.
  [[nodiscard]] const Vector& position() const { return position_; }
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

 private:
  std::unique_ptr<Density> density_;
  Vector position_;
  Vector gradient_;
  std::uint64_t evaluations_ = 0;
};

}  // namespace inlier::sampling
