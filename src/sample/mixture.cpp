#include "sample/mixture.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <cmath>
#include <numbers>

namespace inlier::sampling {
namespace {

// Their coordinates then stay in the first-level cache.
constexpr Index points_per_block = 128;

// Forward substitution, on many points at once.
void whiten(const Blob& blob, Points& z) {
  for (Index i = 0; i < z.cols(); ++i) {
    z.col(i).array() -= blob.mean[i];
    if (i > 0) z.col(i).noalias() -= z.leftCols(i) * blob.root.row(i).head(i).transpose();
    z.col(i) *= 1 / blob.root(i, i);
  }
}

}  // namespace

// Modified Gram-Schmidt. A direction with no spread gets the least that a double resolves.
Blob::Blob(double share, Vector centre, Matrix a)
    : weight(share), mean(std::move(centre)), root(Matrix::Zero(a.cols(), a.cols())) {
  for (Index i = 0; i < a.cols(); ++i) {
    const double least = 1e-15 * (std::abs(mean[i]) + root.row(i).norm()) + 1e-150;
    root(i, i) = std::max(a.col(i).norm(), least);
    a.col(i) *= 1 / root(i, i);
    for (Index j = i + 1; j < a.cols(); ++j) {
      root(j, i) = a.col(i).dot(a.col(j));
      a.col(j) -= root(j, i) * a.col(i);
    }
  }
}

Blob Blob::around(const Points& points, const Vector& weights) {
  const double count = weights.sum();
  const auto size = static_cast<double>(points.cols());
  const Vector mean = points.transpose() * weights / count;
  const Vector scales = (weights * ((1 + (size + 2) / count) / count)).cwiseSqrt();
  Matrix a = scales.asDiagonal() * (points.rowwise() - mean.transpose());
  if (points.rows() < points.cols() + 2) a = Matrix(a.colwise().norm().asDiagonal());
  return {count, mean, std::move(a)};
}

Points Blob::whitened(const Points& points) const {
  Points z = points;
  whiten(*this, z);
  return z;
}

void Mixture::normalise() {
  double total = 0;
  for (const Blob& blob : blobs) total += blob.weight;
  for (Blob& blob : blobs) blob.weight /= total;
}

Points Mixture::draw(const Vector& choices, Random& random) const {
  const Index count = choices.size();
  const Index size = blobs.front().mean.size();
  boost::random::gamma_distribution<double> precision(freedom / 2, 2 / freedom);
  Points points(count, size);
  Vector x(size);
  for (Index row = 0; row < count; ++row) {
    const Blob* blob = blobs.data();
    double left = choices[row] - blob->weight;
    while (left > 0 && blob != &blobs.back()) left -= (++blob)->weight;
    const double scale = 1 / std::sqrt(precision(random));
    x.setZero();
    for (Index j = 0; j < size; ++j) {
      const double z = scale * random.normal();
      for (Index i = j; i < size; ++i) x[i] += z * blob->root(i, j);
    }
    points.row(row) = blob->mean + x;
  }
  return points;
}

Mixture::Densities Mixture::at(const Points& points) const {
  const auto size = static_cast<double>(points.cols());
  const double power = (freedom + size) / 2;
  const double constant = boost::math::lgamma(power) - boost::math::lgamma(freedom / 2) -
                          size / 2 * std::log(freedom * std::numbers::pi);
  std::vector<double> peaks;
  for (const Blob& blob : blobs) peaks.push_back(std::log(blob.weight) - blob.log_volume());
  Densities result{Vector(points.rows()), Matrix(points.rows(), std::ssize(blobs))};
  Points z;
  Eigen::ArrayXd work;
  Eigen::ArrayXd highest;
  for (Index first = 0; first < points.rows(); first += points_per_block) {
    const Index count = std::min(points_per_block, points.rows() - first);
    auto shares = result.shares.middleRows(first, count).array();
    for (std::size_t k = 0; k < blobs.size(); ++k) {
      z = points.middleRows(first, count);
      whiten(blobs[k], z);
      work.setZero(count);
      for (const auto& coordinate : z.colwise()) work += coordinate.array().square();
      shares.col(static_cast<Index>(k)) = peaks[k] - power * (1 + work.min(1e300) / freedom).log();
    }
    highest = shares.rowwise().maxCoeff();
    for (auto share : shares.colwise()) share = (share - highest).max(-300).exp();
    work = shares.rowwise().sum();
    shares.colwise() *= work.inverse().eval();
    result.logarithms.segment(first, count) = constant + highest + work.log();
  }
  return result;
}

Indices largest_of_rows(const Matrix& shares) {
  Indices columns;
  for (const auto& row : shares.rowwise()) row.maxCoeff(&columns.emplace_back());
  return columns;
}

}  // namespace inlier::sampling
