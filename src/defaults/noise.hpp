// The noise of an observation that has none written, and robust(…).
#pragma once

#include "defaults/draft.hpp"
#include "defaults/error_columns.hpp"
#include "defaults/response.hpp"
#include "inlier/options.hpp"

namespace inlier::defaults {

using Priors = std::map<std::string, std::string>;

/// Whether default noise has, in one of its forms, a parameter of this name.
bool is_noise_parameter(const std::string& name);

/// Hands out "noise.", then "noise2." and so on.
class NoiseNames {
 public:
  explicit NoiseNames(const Draft& draft);

  std::string next();

 private:
  std::vector<std::string> taken_;  ///< Columns and named expressions.
  int count_ = 0;
};

/// Writes each robust(…) out, with its priors. False if there is none.
bool expand_robust(Draft& draft, NoiseNames& names, Priors& priors);

/// The expression that is all curve and no distribution, or null if the observation has noise.
Node* bare_curve(Draft& draft, std::size_t observation);

struct Noise {
  std::size_t observation = 0;
  std::string prefix;
  std::optional<ErrorBar> error;
  bool scatter = true;
  Outliers outliers = Outliers::both;
  bool correlated = false;  ///< `error` is the column of a covariance.
  Family family = Family::normal;
  /// The standard deviation is proportional to a power of a level.
  struct Growth {
    std::optional<double> power;  ///< Unset if it is a parameter, as is then a floor to the level.
    std::string level;            ///< Empty for the curve.
    double typical = 1;           ///< The level at which the standard deviation is the scatter.
    double max_level = 0;         ///< If positive, it stops growing there.
  };
  std::optional<Growth> growth;
  double least_sd = 0;       ///< From rounding, where growing noise could fall below that.
  double largest_count = 1;  ///< Of the curve, which the outliers of counts are scaled to.
  /// In place of `scatter`: the errors grow by about `error_excess` of themselves, in quadrature.
  bool scales_errors = false;
  double error_excess = 0;
  std::optional<TiedValue> tie;
  std::string trusted_condition;  ///< Where no row is an outlier.
  double weight = 1;              ///< The power of the likelihood.

  void write(Draft& draft, Priors& priors) const;
};

}  // namespace inlier::defaults
