// How the standard deviation of the residuals follows the curve.
#pragma once

#include <vector>

#include "rough/statistics.hpp"

namespace inlier::rough {

/// sd = hypot(error, scale·(hypot(curve, floor)/hypot(typical, floor))^power)
struct VarianceFunction {
  double scale = 0;
  double power = 0;
  double floor = 1;
  double typical = 1;
  double log_prior = 0;  ///< Among the candidates of `fit_variance_functions`.

  [[nodiscard]] Array compute_shape(const Array& curve) const;
  [[nodiscard]] Array compute_variances(const Array& curve, const Array& errors) const {
    return errors.square() + (scale * compute_shape(curve)).square();
  }
};

struct Scatter {
  Array curve;
  Array residuals;
  Array errors;
  Array trusted;  ///< 1 for a row that cannot be an outlier.
  double freedom = 1;
  double least_sd = 0;
  bool robust = false;
};

struct ScaleFit {
  double scale = 0;
  double log_likelihood = 0;
};
/// The likeliest factor on `shape`, which adds to the errors in quadrature.
ScaleFit fit_scale(const Scatter& scatter, const Array& shape);

struct VarianceCandidate {
  VarianceFunction function;
  double probability = 0;
};
/// The posterior on a grid from constant to proportional noise, the likeliest first.
std::vector<VarianceCandidate> fit_variance_functions(const Scatter& scatter);

}  // namespace inlier::rough
