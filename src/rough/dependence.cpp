// The covariance is σ²((1 − share)·I + share·exp(−|Δx|/length)). The curve's parameters and σ are
// integrated out, as in REML, and the share and the length are summed over on a grid.
#include "rough/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rough/triangle.hpp"

namespace inlier::rough {
namespace {

// Longer series are averaged in bins, which keeps every correlation that could widen an error.
constexpr Index max_bin_count = 500;
constexpr std::array shares = {0.003, 0.03, 0.1, 0.25, 0.45, 0.65, 0.8, 0.9, 0.96, 0.99, 0.998};
constexpr int length_count = 6;
// The curve takes up anything longer than this share of the input's span.
constexpr double max_relative_length = 0.7;

class Series {
 public:
  Series(const Array& input, const Matrix& jacobian, const Array& residuals)
      : row_count_(input.size()) {
    const Index count = jacobian.cols();
    Matrix columns(input.size(), count + 1);
    columns << jacobian, residuals.matrix();
    const Triangle triangle(columns);
    const Matrix root = triangle.root();
    const Array left = columns.col(count) * triangle.factor()(count, count);
    Array leverages = Array::Zero(input.size());
    for (Index j = 0; j < count; ++j) {
      if (!triangle.counts(j)) columns.col(j).setZero();
      leverages += columns.col(j).array().square();
      rank_ += triangle.counts(j) ? 1 : 0;
    }
    // Column j holds each row's influence on parameter j, scaled to unit length.
    Matrix influences = columns.leftCols(count).lazyProduct(root.transpose());
    const Array squares = left.square() / (1 - leverages).max(0.2);
    unevenness_ = Array::Ones(count);
    for (Index j = 0; j < count; ++j) {
      influences.col(j).normalize();
      unevenness_[j] =
          std::max(1.0, (influences.col(j).array().square() * squares).sum() / squares.mean());
    }
    columns.col(count) = left;
    row_variance_ = left.square().sum() / static_cast<double>(input.size() - rank_);

    const Index bin_count = std::min(input.size(), max_bin_count);
    is_binned_ = bin_count < input.size();
    input_.resize(bin_count);
    columns_.resize(bin_count, count + 1);
    influences_.resize(bin_count, count);
    for (Index bin = 0; bin < bin_count; ++bin) {
      const Index first = bin * input.size() / bin_count;
      const Index size = (bin + 1) * input.size() / bin_count - first;
      input_[bin] = input[first + size / 2];
      columns_.row(bin) = columns.middleRows(first, size).colwise().sum() / std::sqrt(size);
      influences_.row(bin) = influences.middleRows(first, size).colwise().sum() / std::sqrt(size);
    }
  }

  [[nodiscard]] Dependence estimate(double span) const {
    const Array steps = gaps(input_);
    const Point independent = evaluate(0, 0);
    Dependence result;
    if (rank_ == 0 || get_freedom() < 3 || steps.size() == 0 ||
        !std::isfinite(independent.log_evidence))
      return result;
    // Correlation within a bin shows only as a variance of the bins beyond that of the rows.
    const double ratio = is_binned_ ? std::max(1.0, independent.variance / row_variance_) : 1;
    const double within_bins =
        0.5 * get_freedom() * (ratio - 1 - std::log(ratio)) - (is_binned_ ? 2 : 0);
    const double reference = independent.log_evidence - std::max(within_bins, 0.0);
    std::vector<Point> points;
    // The offsets of the levels need degrees of freedom of their own.
    if (steps.size() + 1 < input_.size() && steps.size() + 1 >= rank_ + 2) {
      for (const double share : shares) points.push_back(evaluate(share, 0));
      result.shared = average(points, reference);
    }
    points.clear();
    if (is_binned_) points.push_back(independent);
    const double shortest = 0.7 * median(steps);
    const double longest = std::max(max_relative_length * span, shortest);
    for (int i = 0; i < length_count; ++i) {
      const double length = shortest * std::pow(longest / shortest, i / (length_count - 1.0));
      for (const double share : shares) points.push_back(evaluate(share, length));
    }
    result.serial = average(points, reference);
    return result;
  }

 private:
  struct Point {
    double log_evidence = 0;
    double variance = 0;  ///< The posterior mean of σ².
    double share = 0;
    double length = 0;
  };

  [[nodiscard]] double get_freedom() const { return static_cast<double>(input_.size() - rank_); }

  /// The correlation of the process in each row with that in the row before.
  [[nodiscard]] Array compute_decays(double length) const {
    Array decays = Array::Zero(input_.size());
    const Array steps = input_.tail(input_.size() - 1) - input_.head(input_.size() - 1);
    decays.tail(steps.size()) =
        length > 0 ? Array((-steps / length).max(-100).exp()) : Array((steps == 0).cast<double>());
    return decays;
  }

  // Kalman's filter whitens every column at once.
  [[nodiscard]] Point evaluate(double share, double length) const {
    const Array decays = compute_decays(length);
    Array gains(input_.size());
    Array variances(input_.size());
    double state_variance = 0;
    for (Index i = 0; i < input_.size(); ++i) {
      state_variance = share + decays[i] * decays[i] * (state_variance - share);
      variances[i] = state_variance + 1 - share;
      gains[i] = state_variance / variances[i];
      state_variance *= 1 - gains[i];
    }
    const Array scales = variances.rsqrt();
    Matrix whitened = columns_;
    for (Index j = 0; j < whitened.cols(); ++j) {
      double state = 0;
      for (Index i = 0; i < input_.size(); ++i) {
        const double innovation = whitened(i, j) - decays[i] * state;
        state = decays[i] * state + gains[i] * innovation;
        whitened(i, j) = innovation * scales[i];
      }
    }
    const Triangle triangle(whitened);
    const double norm = triangle.factor()(triangle.size(), triangle.size());
    return {scales.log().sum() - triangle.log_determinant() - get_freedom() * std::log(norm),
            norm * norm / std::max(get_freedom() - 2, 1.0), share, length};
  }

  [[nodiscard]] Array compute_sandwich_variances(const Point& point) const {
    const Array decays = compute_decays(point.length);
    Array variances(influences_.cols());
    for (Index j = 0; j < influences_.cols(); ++j) {
      double earlier = 0;
      double cross = 0;
      for (Index i = 0; i < input_.size(); ++i) {
        earlier *= decays[i];
        cross += influences_(i, j) * earlier;
        earlier += influences_(i, j);
      }
      variances[j] = point.variance * (influences_.col(j).squaredNorm() + 2 * point.share * cross);
    }
    return variances;
  }

  [[nodiscard]] Dependence::Hypothesis average(std::span<const Point> points,
                                               double reference) const {
    const double highest = std::ranges::max(points, {}, &Point::log_evidence).log_evidence;
    Array variances = Array::Zero(influences_.cols());
    double total = 0;
    for (const Point& point : points) {
      const double weight = std::exp(point.log_evidence - highest);
      total += weight;
      if (weight > 1e-3) variances += weight * compute_sandwich_variances(point);
    }
    // At this inflation the curve is as uncertain as the residuals are large. It is defined as the
    // best approximation to these rows, so it can be no more so.
    const double limit =
        row_variance_ * static_cast<double>(row_count_) / static_cast<double>(rank_);
    return {highest + std::log(total / static_cast<double>(points.size())) - reference,
            std::min(limit, (variances * unevenness_).sum() / static_cast<double>(rank_) / total)};
  }

  Index row_count_;
  Array input_;
  Matrix columns_;  ///< An orthonormal basis of the Jacobian, then the residuals.
  Matrix influences_;
  /// By parameter, the heteroscedasticity-consistent (HC2) variance over the usual one.
  Array unevenness_;
  Index rank_ = 0;
  double row_variance_ = 1;
  bool is_binned_ = false;
};

}  // namespace

Dependence estimate_dependence(const Array& input, double span, const Matrix& jacobian,
                               const Array& residuals) {
  if (jacobian.cols() == 0 || input.size() < jacobian.cols() + 3) return {};
  return Series(input, jacobian, residuals).estimate(span);
}

}  // namespace inlier::rough
