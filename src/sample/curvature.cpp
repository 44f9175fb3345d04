#include "sample/curvature.hpp"

#include <algorithm>

#include "support/spectrum.hpp"

namespace inlier::sampling {
namespace {

// A direction with no curvature grows by at most 100 a time, and one lost to rounding by 10,000.
constexpr double least_curvature = 1e-4;
constexpr double least_eigenvalue = 1e-8;
constexpr int diagonal_probes = 4;

/// Minus the Hessian times a direction.
class Differences {
 public:
  Differences(Probe& probe, const Whitening& whitening) : probe_(probe), whitening_(whitening) {
    probe(whitening, Vector::Zero(whitening.centre.size()), centre_);
    mean_ = Vector::Zero(centre_.size());
  }

  // Beside a wall only one side is used; between two, or far down a slope, the reach shrinks.
  Vector along(const Vector& direction, double reach) {
    for (int attempt = 0; attempt < 8; ++attempt, reach /= 30) {
      step_ = reach * direction;
      const bool has_ahead = std::isfinite(probe_(whitening_, step_, ahead_));
      step_ = -step_;
      const bool has_behind = std::isfinite(probe_(whitening_, step_, behind_));
      if (!has_ahead && !has_behind) continue;
      if (!has_ahead) ahead_ = centre_;
      if (!has_behind) behind_ = centre_;
      mean_ += direction.cwiseAbs().cwiseProduct(ahead_ + behind_) / 2;
      return (behind_ - ahead_) / (has_ahead && has_behind ? 2 * reach : reach);
    }
    return direction;
  }

  [[nodiscard]] const Vector& gradient() const { return centre_; }
  /// Each coordinate's gradient, summed over the probes that moved it.
  [[nodiscard]] const Vector& summed_gradient() const { return mean_; }

 private:
  Probe& probe_;
  const Whitening& whitening_;
  Vector centre_, mean_, step_, ahead_, behind_;
};

}  // namespace

Curvature refine_by_curvature(Probe& probe, Whitening& whitening, double reach, Random& random) {
  const Eigen::Index size = whitening.root.size();
  const Eigen::Index n = whitening.root.dense.rows();
  const Eigen::Index rest = size - n;
  Differences differences(probe, whitening);
  Curvature result;

  Matrix hessian(n, n);
  for (Eigen::Index j = 0; j < n; ++j) {
    hessian.col(j) = differences.along(Vector::Unit(size, j), reach).head(n);
  }
  const Vector scales =
      hessian.diagonal().cwiseAbs().cwiseMax(least_curvature).cwiseSqrt().cwiseInverse();
  const Spectrum spectrum(scales.asDiagonal() * (0.5 * (hessian + hessian.transpose())) *
                          scales.asDiagonal());
  const Vector stretches =
      spectrum.values.cwiseAbs().cwiseMax(least_eigenvalue).cwiseSqrt().cwiseInverse();
  Stretch stretch{scales.asDiagonal() * spectrum.with(stretches), Vector::Zero(rest)};
  if (n > 0) {
    result.change =
        std::max(scales.array().log().abs().maxCoeff(), stretches.array().log().abs().maxCoeff());
    result.concave = spectrum.values.minCoeff() > 0;
  }

  // Random signs measure a whole diagonal at once (Bekas, Kokiopoulou and Saad 2007).
  if (rest > 0) {
    Vector signs = Vector::Zero(size);
    for (int i = 0; i < diagonal_probes; ++i) {
      for (double& sign : signs.tail(rest)) sign = random.uniform() < 0.5 ? -1 : 1;
      stretch.diagonal +=
          signs.cwiseProduct(differences.along(signs, reach)).tail(rest) / diagonal_probes;
    }
    stretch.diagonal = stretch.diagonal.cwiseAbs().cwiseMax(0.1).cwiseSqrt().cwiseInverse();
    result.change =
        std::max(result.change, std::sqrt(stretch.diagonal.array().log().square().mean()));
  }
  if (!stretch.dense.allFinite() || !stretch.diagonal.allFinite()) {
    return {.change = 1, .slope = 1, .smoothed_slope = 1};
  }

  Vector smoothed = differences.summed_gradient();
  smoothed.tail(rest) /= diagonal_probes;
  const Stretch transposed = stretch.transposed();
  result.slope = (transposed * differences.gradient()).norm();
  result.smoothed_slope = (transposed * smoothed).norm();
  whitening.root = whitening.root * stretch;
  return result;
}

void shrink_to_fit(Probe& probe, Whitening& whitening) {
  const Eigen::Index size = whitening.root.size();
  const double height = probe.at(whitening.centre);
  Vector gradient;
  const auto shrinkage = [&](const Vector& axis) {
    const double lowest = height - 2 * axis.squaredNorm();
    double factor = 1;
    while (factor > 1e-20 && probe(whitening, factor * axis, gradient) < lowest &&
           probe(whitening, -factor * axis, gradient) < lowest) {
      factor /= 4;
    }
    return factor;
  };
  for (Eigen::Index j = 0; j < whitening.root.dense.cols(); ++j) {
    whitening.root.dense.col(j) *= shrinkage(Vector::Unit(size, j));
  }
  Vector rest = Vector::Zero(size);
  rest.tail(whitening.root.diagonal.size()).setOnes();
  whitening.root.diagonal *= shrinkage(rest);
}

}  // namespace inlier::sampling
