#include "sample/metric.hpp"

#include <algorithm>
#include <cmath>

#include "support/spectrum.hpp"

namespace inlier::sampling {
namespace {

// Correlations are shrunk towards those already whitened, with the weight of this many draws.
constexpr double prior_draws = 5;
constexpr double largest_factor = 1e4;

}  // namespace

Moments::Moments(Eigen::Index size, Eigen::Index dense_size)
    : positions_{Vector::Zero(size), Vector::Zero(size), Matrix::Zero(dense_size, dense_size)},
      gradients_(positions_) {}

void Moments::Sums::add(const double* draw) {
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    values[i] += draw[i];
    squares[i] += draw[i] * draw[i];
  }
  for (Eigen::Index j = 0; j < products.cols(); ++j) {
    for (Eigen::Index i = j; i < products.rows(); ++i) products(i, j) += draw[i] * draw[j];
  }
}

void Moments::Sums::add(const Sums& other) {
  values += other.values;
  squares += other.squares;
  products += other.products;
}

Vector Moments::Sums::variances(double count) const {
  return (squares / count - (values / count).cwiseAbs2()).cwiseMax(0);
}

Matrix Moments::Sums::covariance(double count) const {
  const Vector mean = values.head(products.rows()) / count;
  return Matrix(products.selfadjointView<Eigen::Lower>()) / count - mean * mean.transpose();
}

void Moments::add(const double* position, const double* gradient) {
  ++count_;
  positions_.add(position);
  gradients_.add(gradient);
}

void Moments::add(const Moments& other) {
  count_ += other.count_;
  positions_.add(other.positions_);
  gradients_.add(other.gradients_);
}

Moments::Update Moments::update(bool may_jump) const {
  const Eigen::Index n = positions_.products.rows();
  const Vector spread = positions_.variances(count_);
  const Vector pull = gradients_.variances(count_);
  Vector scales(spread.size());
  bool blind = false;
  for (Eigen::Index i = 0; i < scales.size(); ++i) {
    // Between walls a flat density has no gradient, and only the draws can give a scale.
    double variance = pull[i] > 0 ? std::sqrt(spread[i] / pull[i]) : spread[i];
    if (may_jump && variance > 2 * spread[i]) {
      variance = spread[i];
      blind = true;
    }
    // Draws that never moved have no spread: every step was too long.
    scales[i] = variance > 1e-12
                    ? std::clamp(std::sqrt(variance), 1 / largest_factor, largest_factor)
                    : 0.1;
  }

  const Vector head = scales.head(n);
  const auto shrunk = [&](const Sums& sums, const Vector& factors) {
    Matrix covariance = factors.asDiagonal() * sums.covariance(count_) * factors.asDiagonal();
    // The two have equal diagonals, so this changes no scale.
    covariance.diagonal() +=
        (spread.head(n).cwiseQuotient(head.cwiseAbs2()) * prior_draws / count_).cwiseMax(1e-8);
    return covariance;
  };
  // Σ = B^(-1/2) (B^(1/2) A B^(1/2))^(1/2) B^(-1/2)
  const Spectrum b(shrunk(gradients_, head));
  const Vector roots = b.values.cwiseSqrt();
  const Matrix b_root = b.with(roots);
  const Matrix b_inverse_root = b.with(roots.cwiseInverse());
  const Matrix a = shrunk(positions_, head.cwiseInverse());
  const Spectrum middle(b_root * a * b_root);
  const Spectrum sigma(
      blind ? a : Matrix(b_inverse_root * middle.with(middle.values.cwiseSqrt()) * b_inverse_root));

  Update result{positions_.values / count_,
                Stretch::from_scales(scales, static_cast<std::size_t>(n))};
  const Eigen::ArrayXd logs = scales.array().log();
  result.change = std::sqrt(logs.square().mean());
  if (n > 0) {
    result.change = std::max(result.change, logs.head(n).abs().maxCoeff());
    if (sigma.values.allFinite() && sigma.values.minCoeff() > 0) {
      result.stretch.dense *= sigma.with(sigma.values.cwiseSqrt());
      result.change = std::max(result.change, 0.5 * sigma.values.array().log().abs().maxCoeff());
    }
  }
  return result;
}

}  // namespace inlier::sampling
