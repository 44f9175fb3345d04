#include "gp/noise_part.hpp"

#include <algorithm>

namespace inlier::gp {
namespace {

// A draw beyond these would overflow what is made of it.
constexpr double least_factor = 1e-100;
constexpr double largest_factor = 1e200;

double share_of_prior(Glimpse seen, double sd) {
  const double both = seen.blur + sd * sd;
  return seen.blur / (both + seen.error * seen.error / 4);
}

// 1/λ is inverse Gaussian, drawn as by Michael, Schucany and Haas 1976.
double laplace_factor(double pull, sampling::Random& random) {
  const double half_square = 0.5 * std::pow(random.normal(), 2);
  const double root = pull + half_square + std::sqrt(half_square * (2 * pull + half_square));
  return random.uniform() * (root + pull) < root ? root : pull * pull / root;
}

}  // namespace

double ScaleMixture::propose(Glimpse seen, sampling::Random& random) const {
  const bool blind = random.uniform() < share_of_prior(seen, sd);
  const double pull = blind ? 0 : std::abs(seen.error) / sd;
  double factor = 0;
  if (law == Law::student) {
    factor = (freedom + pull * pull) / (2 * random.gamma((freedom + (blind ? 0 : 1)) / 2));
  } else {
    factor = blind ? 2 * random.gamma(1) : laplace_factor(pull, random);
  }
  return std::clamp(factor, least_factor, largest_factor);
}

// By Bayes's rule, the second proposal is the prior times N(pull; λ)/density(pull).
double ScaleMixture::log_ratio(Glimpse seen, double factor) const {
  const double pull = std::abs(seen.error) / sd;
  const double fall =
      law == Law::student ? (freedom + 1) / 2 * std::log1p(pull * pull / freedom) : pull;
  const double excess = log_normal_density(pull, factor) - (log_peak - fall);
  const double share = share_of_prior(seen, sd);
  if (share == 0) return -excess;
  return excess > 0 ? -excess - std::log(share * std::exp(-excess) + 1 - share)
                    : -std::log(share + (1 - share) * std::exp(excess));
}

}  // namespace inlier::gp
