#include "defaults/population_shape.hpp"

#include <fmt/format.h>

#include <cmath>

#include "defaults/formula.hpp"

namespace inlier::defaults {
namespace {

using rough::Array;
using rough::Index;

constexpr Index most_parts = 3;
constexpr Index rows_per_part = 10;
constexpr int iterations = 60;
// In log-likelihood, for three more parameters.
constexpr double least_gain = 4;
// Of the usual error. A part that is narrower cannot be told from a point.
constexpr double narrowest = 0.3;

/// By expectation and maximisation, with the errors taken out (Bovy, Hogg and Roweis 2011).
struct Mixture {
  Mixture(const Array& values, const Array& errors, Index parts)
      : weights(Array::Constant(parts, 1 / static_cast<double>(parts))),
        means(parts),
        variances(parts) {
    const double centre = rough::median(values);
    const double core = std::pow(rough::nonzero_spread(values), 2);
    // Each part starts further toward the longer tail, and wider.
    const double farthest =
        (values.maxCoeff() - centre > centre - values.minCoeff() ? values.maxCoeff()
                                                                 : values.minCoeff()) -
        centre;
    for (Index k = 0; k < parts; ++k) {
      means[k] =
          centre + farthest * std::pow(static_cast<double>(k) / static_cast<double>(parts), 2);
      variances[k] = core + std::pow(means[k] - centre, 2);
    }
    const double least = std::max(std::pow(narrowest * rough::median(errors), 2), 1e-4 * core);
    Eigen::ArrayXXd shares(values.size(), parts);
    for (int i = 0; i < iterations; ++i) {
      for (Index k = 0; k < parts; ++k) {
        const Array total = variances[k] + errors.square();
        shares.col(k) =
            weights[k] * (-0.5 * (values - means[k]).square() / total).exp() / total.sqrt() +
            1e-300;
      }
      log_likelihood = shares.rowwise().sum().log().sum();
      shares.colwise() /= Array(shares.rowwise().sum());
      for (Index k = 0; k < parts; ++k) {
        const Array gain = variances[k] / (variances[k] + errors.square());
        const Array expected = means[k] + gain * (values - means[k]);
        weights[k] = shares.col(k).mean();
        means[k] = (shares.col(k) * expected).mean() / weights[k];
        variances[k] = std::max(
            least,
            (shares.col(k) * ((expected - means[k]).square() + gain * errors.square())).mean() /
                weights[k]);
      }
    }
  }

  Array weights;
  Array means;
  Array variances;
  double log_likelihood = 0;
};

}  // namespace

std::string population_shape(const Array& values, const Array& errors) {
  Mixture best(values, errors, 1);
  for (Index parts = 2; parts <= std::min(most_parts, values.size() / rows_per_part); ++parts) {
    Mixture more(values, errors, parts);
    if (more.log_likelihood > best.log_likelihood + least_gain && more.weights.minCoeff() > 1e-4) {
      best = std::move(more);
    }
  }
  if (best.weights.size() == 1) return "";
  const double centre = rough::median(values);
  const double unit = rough::nonzero_spread(values);
  std::string text;
  for (Index k = 0; k < best.weights.size(); ++k) {
    const double sd = std::sqrt(best.variances[k]) / unit;
    const std::string part = fmt::format(
        "normal({}, {})", rounded((best.means[k] - centre) / unit, sd / 20), roughly(sd));
    const double weight = std::min(best.weights[k] / best.weights.head(k + 1).sum(), 0.999);
    text = k == 0 ? part : fmt::format("mixture({}, {}, {})", text, part, roughly(weight));
  }
  return text;
}

}  // namespace inlier::defaults
