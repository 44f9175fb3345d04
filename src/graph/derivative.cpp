#include "graph/derivative.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "graph/algebra.hpp"

namespace inlier::graph {
namespace {

// A central difference of fourth order.
Expr by_differences(Expr result, std::size_t which, Expr step) {
  const auto at = [&](double steps) {
    const Expr moved = result.operand(which) + steps * step;
    return build(result.op(), which == 0 ? moved : result.operand(0),
                 which == 1 ? moved : result.operand(1),
                 arity(result.op()) == 3 ? result.operand(2) : Expr());
  };
  return (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step);
}

// The incomplete gamma and beta functions have no closed derivative in their shapes. A step well
// inside the scale min(a, √a) is good to about 1e-10.
Expr shape_derivative(Expr result, std::size_t which) {
  const Expr shape = result.operand(which);
  return by_differences(result, which, 2e-3 * min(shape, sqrt(shape)));
}

// Of T = tan(E/2), where dE·(1 − e·cos E) = dM + sin E·de.
Expr of_kepler(Expr result, std::size_t which) {
  const Expr e = result.operand(1);
  const Expr secant_squared = square(result) + 1;
  const Expr by_e = secant_squared / ((1 - e) + (e + 1) * square(result));
  return by_e * (which == 0 ? 0.5 * secant_squared : result);
}

Expr of_incomplete_gamma(Expr result, std::size_t which) {
  const Expr shape = result.operand(0);
  const Expr x = result.operand(1);
  const Expr zero = x.constant(0);
  const Expr ratio = exp((shape - 1) * log(x) - x - log_gamma(shape) - result);
  const Expr slope = result.op() == Op::log_gamma_p ? ratio : -ratio;
  return where(less(zero, x), which == 0 ? shape_derivative(result, 0) : slope, zero);
}

Expr of_incomplete_beta(Expr result, std::size_t which) {
  const Expr a = result.operand(0);
  const Expr b = result.operand(1);
  const Expr x = result.operand(2);
  const Expr zero = x.constant(0);
  const Expr slope = exp((a - 1) * log(x) + (b - 1) * log1p(-x) - log_beta(a, b) - result);
  return where(less(zero, x * (1 - x)), which == 2 ? slope : shape_derivative(result, which), zero);
}

Expr of_unary(Expr result) {
  const Expr a = result.operand(0);
  const auto sign = [&] { return where(less(a, a.constant(0)), a.constant(-1), a.constant(1)); };
  switch (result.op()) {
    case Op::negate: return a.constant(-1);
    case Op::square: return 2 * a;
    case Op::reciprocal: return -square(result);
    case Op::sqrt: return 0.5 * reciprocal(result);
    case Op::abs: return sign();
    case Op::floor: return a.constant(0);
    case Op::exp: return result;
    case Op::expm1: return exp(a);
    case Op::log: return reciprocal(a);
    case Op::log10: return std::numbers::log10e * reciprocal(a);
    case Op::log1p: return reciprocal(a + 1);
    case Op::sin: return build(Op::cos, a);
    case Op::cos: return -build(Op::sin, a);
    case Op::tan: return square(result) + 1;
    case Op::atan: return reciprocal(square(a) + 1);
    case Op::tanh: return 1 - square(result);
    case Op::erf: return 2 * std::numbers::inv_sqrtpi * exp(-square(a));
    case Op::log_gamma: return build(Op::digamma, a);
    case Op::log_normal_cdf:
      return exp(-0.5 * (square(a) + std::log(2 * std::numbers::pi)) - result);
    default: throw std::logic_error("this operation has no derivative");
  }
}

Expr of_overlap(Expr result, std::size_t which) {
  // Only Jeffreys's prior needs the slope of a slope.
  if (result.op() != Op::overlap)
    return by_differences(result, which, 1e-4 * result.operand(which));
  // As for the logistic, the last operand only saves work.
  if (which == 2) return result.constant(0);
  return build(which == 0 ? Op::overlap_by_distance : Op::overlap_by_radius, result.operand(0),
               result.operand(1));
}

}  // namespace

Expr partial_derivative(Expr result, std::size_t which) {
  if (arity(result.op()) == 1) return of_unary(result);
  const Expr a = result.operand(0);
  const Expr b = result.operand(1);
  const Expr zero = a.constant(0);
  const Expr one = a.constant(1);
  const bool first = which == 0;
  switch (result.op()) {
    case Op::add: return one;
    case Op::subtract: return first ? one : -one;
    case Op::multiply:
    case Op::chain: return first ? b : a;
    case Op::divide: return first ? reciprocal(b) : -(result / b);
    case Op::power: return first ? chain(b, power(a, b - 1)) : chain(result, log(a));
    case Op::atan2: return (first ? b : -a) / (square(a) + square(b));
    case Op::min: return first ? less(a, b) : less_equal(b, a);
    case Op::max: return first ? less(b, a) : less_equal(a, b);
    case Op::less:
    case Op::less_equal:
    case Op::equal: return zero;
    case Op::where:
      if (which == 2) return where(a, zero, one);
      return first ? zero : where(a, one, zero);
    // The last operand of these two only saves work: the whole derivative goes to the others.
    case Op::logistic: return first ? result * (1 - result) : zero;
    case Op::log_add_exp:
      if (which == 2) return zero;
      return first ? 1 - logistic(b - a) : logistic(b - a);
    case Op::overlap:
    case Op::overlap_by_distance:
    case Op::overlap_by_radius: return of_overlap(result, which);
    case Op::kepler: return of_kepler(result, which);
    case Op::interpolate: return first ? build(Op::interpolate_slope, a, b) : zero;
    case Op::interpolate_slope: return zero;
    case Op::log_gamma_p:
    case Op::log_gamma_q: return of_incomplete_gamma(result, which);
    case Op::log_beta_p: return of_incomplete_beta(result, which);
    default: throw std::logic_error("this operation has no derivative");
  }
}

}  // namespace inlier::graph
