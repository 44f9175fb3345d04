// Special functions. None throws: outside its domain each gives NaN.
#pragma once

namespace inlier::graph::special {

double log_gamma(double x);
double digamma(double x);
double log_normal_cdf(double x);
double normal_quantile(double probability);

/// These three take any x, as the log-CDF of a distribution does.
double log_gamma_p(double shape, double x);
double log_gamma_q(double shape, double x);
double log_beta_p(double a, double b, double x);

double gamma_p_inverse(double shape, double probability);
double beta_p_inverse(double a, double b, double probability);

}  // namespace inlier::graph::special
