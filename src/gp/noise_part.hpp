// One component of a row's noise, as a normal distribution whose variance may be random.
#pragma once

#include <cmath>
#include <cstdint>

#include "gp/log_sum.hpp"
#include "support/random.hpp"

namespace inlier::gp {

inline double log_normal_density(double error, double variance) {
  return -0.5 * (error * error / variance + std::log(variance) + log_two_pi);
}

enum class Law : std::uint8_t {
  normal,
  student,  ///< With `laplace`: normal, with its variance times a random factor λ.
  laplace,
  other,  ///< No scale mixture.
};

/// The noise is seen only through a sum with the process, whose cavity leaves it at `error` from
/// this part's mean, give or take a normal of variance `blur`.
struct Glimpse {
  double error = 0;
  double blur = 0;
};

/// For a Student-t or a Laplace distribution of scale `sd`. Proposals of λ come from its prior,
/// which is right if the blur is large, or else from its exact distribution under no blur.
struct ScaleMixture {
  [[nodiscard]] double propose(Glimpse seen, sampling::Random& random) const;
  /// The logarithm of λ's prior density over that of its proposal.
  [[nodiscard]] double log_ratio(Glimpse seen, double factor) const;

  Law law = Law::student;
  double sd = 1;
  double freedom = 0;
  double log_peak = 0;  ///< Of the density, at a scale of 1.
};

/// For any other noise: proposes the mean m of a normal whose standard deviation is share·m. That
/// makes its tail longer than a normal's, so one proposal in four is wider.
class CentreProposal {
 public:
  CentreProposal(Glimpse seen, double share)
      : centre_(seen.error), variance_(seen.blur + std::pow(share * seen.error, 2)) {}

  [[nodiscard]] double draw(sampling::Random& random) const {
    const double variance = random.uniform() < wide_share ? wider * variance_ : variance_;
    return centre_ + std::sqrt(variance) * random.normal();
  }
  [[nodiscard]] double log_density(double mean) const {
    const double wide = log_normal_density(mean - centre_, wider * variance_);
    return wide + std::log(wide_share +
                           (1 - wide_share) *
                               std::exp(log_normal_density(mean - centre_, variance_) - wide));
  }

 private:
  static constexpr double wide_share = 0.25;
  static constexpr double wider = 5;

  double centre_;
  double variance_;
};

}  // namespace inlier::gp
