// What printed programs call, beyond the mathematical functions of C.
#pragma once

#include "gpu/device/team.hpp"
#include "graph/orbit_math.hpp"
#include "graph/tails.hpp"

namespace inlier::gpu::device {

inline double chain(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }
inline double least(double a, double b) { return a < b || isnan(a) ? a : b; }
inline double greatest(double a, double b) { return a > b || isnan(a) ? a : b; }

inline bool is_pole(double x) { return x <= 0 && x == floor(x); }
inline double log_gamma(double x) { return isfinite(x) && is_pole(x) ? plain_nan() : lgamma(x); }

// DLMF 5.5.4 reflects it, 5.5.2 raises it, and 5.11.2 is the series.
inline double digamma(double x) {
  if (!isfinite(x) || is_pole(x)) return plain_nan();
  double sum = 0;
  if (x < 0) {
    sum = -0.5 * two_pi / tan(0.5 * two_pi * (x - floor(x)));
    x = 1 - x;
  }
  while (x < 12) sum -= 1 / x++;
  const double t = 1 / (x * x);
  const double late = 1.0 / 240 - t * (1.0 / 132 - t * (691.0 / 32760 - t / 12));
  return sum + log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t * late)));
}

class Integrals {
 public:
  static double gamma_p(double shape, double x) {
    return x < shape + 1 ? lower_gamma(shape, x) : 1 - upper_gamma(shape, x);
  }
  static double gamma_q(double shape, double x) {
    return x < shape + 1 ? 1 - lower_gamma(shape, x) : upper_gamma(shape, x);
  }
  static double beta_p(double a, double b, double x) {
    const double front = exp(a * log(x) + b * log1p(-x) - log_beta(a, b));
    return x * (a + b + 2) < a + 1 ? front / (a * beta_fraction(a, b, x))
                                   : 1 - front / (b * beta_fraction(b, a, 1 - x));
  }

 private:
  static constexpr int most_terms = 100000;
  static constexpr double precision = 4e-16;

  /// b0 + a1/(b1 + a2/(b2 + …)), by Lentz's method.
  class Fraction {
   public:
    explicit Fraction(double first) : value(first), ahead_(first) {}

    /// True once it has converged.
    bool extend(double a, double b) {
      behind_ = 1 / not_zero(b + a * behind_);
      ahead_ = not_zero(b + a / ahead_);
      value *= ahead_ * behind_;
      return fabs(ahead_ * behind_ - 1) < precision;
    }

    double value;

   private:
    static double not_zero(double x) { return x == 0 ? 1e-300 : x; }
    double ahead_;
    double behind_ = 0;
  };

  // For a large shape two values of lgamma would cancel, so Stirling's series gives their
  // difference.
  static double log_beta(double a, double b) {
    const double small = fmin(a, b);
    const double large = fmax(a, b);
    if (large < 200) return lgamma(a) + lgamma(b) - lgamma(a + b);
    const auto rest = [](double x) { return (1 - 1 / (30 * x * x)) / (12 * x); };
    return lgamma(small) + small * (1 - log(a + b)) - (large - 0.5) * log1p(small / large) +
           rest(large) - rest(a + b);
  }

  // DLMF 8.7.1
  static double lower_gamma(double shape, double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; k < most_terms && term > precision * sum; ++k) {
      term *= x / (shape + k);
      sum += term;
    }
    return sum * exp(shape * log(x) - x - lgamma(shape + 1));
  }

  // The even part of DLMF 8.9.2.
  static double upper_gamma(double shape, double x) {
    Fraction fraction(x + 1 - shape);
    for (int k = 1; k < most_terms; ++k) {
      if (fraction.extend(k * (shape - k), x + 2 * k + 1 - shape)) break;
    }
    return exp(shape * log(x) - x - lgamma(shape)) / fraction.value;
  }

  // DLMF 8.17.22
  static double beta_fraction(double a, double b, double x) {
    Fraction fraction(1);
    for (int m = 0; m < most_terms; ++m) {
      const double middle = a + 2 * m + 1;
      const bool odd = fraction.extend(-(a + m) * (a + b + m) * x / ((middle - 1) * middle), 1);
      if (fraction.extend((m + 1) * (b - m - 1) * x / (middle * (middle + 1)), 1) && odd) break;
    }
    return fraction.value;
  }
};

// One copy of each serves all its calls, which keeps the compilation short.
INLIER_OUT_OF_LINE inline double log_gamma_p(double shape, double x) {
  return tails::log_gamma_p<Integrals>(shape, x);
}
INLIER_OUT_OF_LINE inline double log_gamma_q(double shape, double x) {
  return tails::log_gamma_q<Integrals>(shape, x);
}
INLIER_OUT_OF_LINE inline double log_beta_p(double a, double b, double x) {
  return tails::log_beta_p<Integrals>(a, b, x);
}
using tails::log_normal_cdf;

/// Sums log1p(a), for a in [0, 1], by one logarithm of a product.
inline void add_log1p(double& sum, double& product, double a) {
  product = fma(product, a, product);
  if (product > 1e300) {
    sum += log(product);
    product = 1;
  }
}

/// Adds each row's value to its coordinate's gradient, in a fixed order. `lists` holds the number
/// of coordinates, then those, then where the rows of each begin and the last end, then the rows.
/// Returns what follows them.
inline const int* scatter(const int* lists, const double* by_row, double* gradient) {
  const int count = *lists;
  const int* coordinates = lists + 1;
  const int* starts = coordinates + count;
  const int* rows = starts + count + 1;
  meet();
  for_own(count, [&](int i) {
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; ++k) sum += by_row[rows[k]];
    gradient[coordinates[i]] += sum;
  });
  return rows + starts[count];
}

}  // namespace inlier::gpu::device
