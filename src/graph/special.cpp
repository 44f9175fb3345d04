#include "graph/special.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "graph/tails.hpp"

namespace inlier::graph::special {
namespace {

namespace math = boost::math;
namespace policies = boost::math::policies;

constexpr auto ignore = policies::ignore_error;
using Quiet =
    policies::policy<policies::promote_double<false>, policies::domain_error<ignore>,
                     policies::pole_error<ignore>, policies::overflow_error<ignore>,
                     policies::evaluation_error<ignore>, policies::rounding_error<ignore>>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

using tails::is_shape;
bool is_probability(double p) { return p >= 0 && p <= 1; }

struct Integrals {
  static double gamma_p(double shape, double x) { return math::gamma_p(shape, x, Quiet()); }
  static double gamma_q(double shape, double x) { return math::gamma_q(shape, x, Quiet()); }
  static double beta_p(double a, double b, double x) { return math::ibeta(a, b, x, Quiet()); }
};

}  // namespace

double log_gamma(double x) { return std::isfinite(x) ? math::lgamma(x, Quiet()) : std::abs(x); }

double digamma(double x) { return std::isfinite(x) ? math::digamma(x, Quiet()) : nan; }

double log_normal_cdf(double x) { return tails::log_normal_cdf(x); }

double normal_quantile(double probability) {
  if (!is_probability(probability)) return nan;
  return -std::numbers::sqrt2 * math::erfc_inv(2 * probability, Quiet());
}

double log_gamma_p(double shape, double x) { return tails::log_gamma_p<Integrals>(shape, x); }
double log_gamma_q(double shape, double x) { return tails::log_gamma_q<Integrals>(shape, x); }
double log_beta_p(double a, double b, double x) { return tails::log_beta_p<Integrals>(a, b, x); }

double gamma_p_inverse(double shape, double probability) {
  if (!is_shape(shape) || !is_probability(probability)) return nan;
  return math::gamma_p_inv(shape, probability, Quiet());
}

double beta_p_inverse(double a, double b, double probability) {
  if (!is_shape(a) || !is_shape(b) || !is_probability(probability)) return nan;
  return math::ibeta_inv(a, b, probability, Quiet());
}

}  // namespace inlier::graph::special
