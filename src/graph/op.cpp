#include "graph/op.hpp"

#include <cmath>
#include <stdexcept>

#include "graph/lookup.hpp"
#include "graph/orbit_math.hpp"
#include "graph/special.hpp"

namespace inlier::graph {

double apply(Op op, double a, double b, double c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::square: return a * a;
    case Op::reciprocal: return 1 / a;
    case Op::sqrt: return std::sqrt(a);
    case Op::abs: return std::abs(a);
    case Op::floor: return std::floor(a);
    case Op::exp: return std::exp(a);
    case Op::expm1: return std::expm1(a);
    case Op::decay: return std::exp(-std::abs(a));
    case Op::log: return std::log(a);
    case Op::log1p: return std::log1p(a);
    case Op::log10: return std::log10(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::atan: return std::atan(a);
    case Op::tanh: return std::tanh(a);
    case Op::erf: return std::erf(a);
    case Op::log_gamma: return special::log_gamma(a);
    case Op::digamma: return special::digamma(a);
    case Op::log_normal_cdf: return special::log_normal_cdf(a);
    case Op::normal_quantile: return special::normal_quantile(a);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::chain: return a == 0 || b == 0 ? 0 : a * b;
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::atan2: return std::atan2(a, b);
    case Op::min: return a < b || std::isnan(a) ? a : b;
    case Op::max: return a > b || std::isnan(a) ? a : b;
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    case Op::logistic: return (a >= 0 ? 1 : b) / (1 + b);
    case Op::log_gamma_p: return special::log_gamma_p(a, b);
    case Op::log_gamma_q: return special::log_gamma_q(a, b);
    case Op::gamma_p_inverse: return special::gamma_p_inverse(a, b);
    case Op::kepler: return orbit::kepler(a, b);
    case Op::overlap: return orbit::overlap(a, b, c);
    case Op::overlap_by_distance: return orbit::overlap_by_distance(a, b);
    case Op::overlap_by_radius: return orbit::overlap_by_radius(a, b);
    case Op::interpolate: return held_by<Lookup>(b)->value(a);
    case Op::interpolate_slope: return held_by<Lookup>(b)->slope(a);
    case Op::entry: return a >= 0 ? held_by<double>(b)[static_cast<std::size_t>(a)] : a;
    case Op::where: return a != 0 ? b : c;
    case Op::log_add_exp: return (a > b ? a : b) + c;
    case Op::log_beta_p: return special::log_beta_p(a, b, c);
    case Op::beta_p_inverse: return special::beta_p_inverse(a, b, c);
    default: throw std::logic_error("this operation has no value on plain numbers");
  }
}

}  // namespace inlier::graph
