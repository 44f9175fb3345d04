// Logarithms of tail probabilities, for the CPU and the GPU alike. Each brings its own `Integrals`,
// with the regularised gamma_p(shape, x), gamma_q(shape, x) and beta_p(a, b, x).
#pragma once

#include "support/plain_math.hpp"

namespace inlier::tails {

// The series take of the order of sqrt(shape) terms, so absurd shapes would stall a sampler.
inline bool is_shape(double a) { return a > 0 && a < 1e12; }

// Near its median, where the series are longest.
inline bool needs_expansion(double shape, double x) {
  return shape > 1e4 && fabs(x / shape - 1) < 0.1;
}

// Temme's uniform expansion of Q(a, x) if `side` is 1, and of P(a, x) if it is -1: DLMF 8.12.3-8,
// with c0 and c1 as series in eta.
inline double gamma_tail(double shape, double x, double side) {
  const double excess = (x - shape) / shape;
  double half_square = 0;  // excess - log1p(excess), which would cancel.
  for (int k = 20; k >= 2; --k) half_square = 1.0 / k - excess * half_square;
  half_square *= excess * excess;
  const double eta = copysign(sqrt(2 * half_square), excess);
  const double late = 1.0 / 864 + eta * (1.0 / 2835 - eta * 139 / 777600);
  const double c0 = -1.0 / 3 + eta * (1.0 / 12 + eta * (-2.0 / 135 + eta * late));
  const double c1 = -1.0 / 540 + eta * (-1.0 / 288 + eta / 378);
  const double rest = (c0 + c1 / shape) * exp(-shape * half_square) / sqrt(two_pi * shape);
  return fmax(erfc(side * eta * sqrt(shape / 2)) / 2 + side * rest, 0.0);
}

inline double log_normal_cdf(double x) {
  const double scaled = x / sqrt(2.0);  // NOLINT(modernize-use-std-numbers)
  if (x > 0) return log1p(-0.5 * erfc(scaled));
  if (x > -35) return log(0.5 * erfc(-scaled));
  // Where erfc underflows: Φ(x) = φ(x)/|x| · (1 - 1/x² + 3/x⁴ - 15/x⁶ + …).
  const double t = 1 / (x * x);
  const double series = -t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t * (1 - 9 * t))));
  return -0.5 * (x * x + log(two_pi)) - log(-x) + log1p(series);
}

template <typename Integrals>
double log_gamma_p(double shape, double x) {
  if (!is_shape(shape) || isnan(x)) return plain_nan();
  if (x <= 0) return -plain_infinity();
  if (needs_expansion(shape, x)) return log(gamma_tail(shape, x, -1));
  return isinf(x) ? 0 : log(Integrals::gamma_p(shape, x));
}

template <typename Integrals>
double log_gamma_q(double shape, double x) {
  if (!is_shape(shape) || isnan(x)) return plain_nan();
  if (x <= 0) return 0;
  if (needs_expansion(shape, x)) return log(gamma_tail(shape, x, 1));
  return isinf(x) ? -plain_infinity() : log(Integrals::gamma_q(shape, x));
}

template <typename Integrals>
double log_beta_p(double a, double b, double x) {
  if (!is_shape(a) || !is_shape(b) || isnan(x)) return plain_nan();
  if (x <= 0) return -plain_infinity();
  return x >= 1 ? 0 : log(Integrals::beta_p(a, b, x));
}

}  // namespace inlier::tails
