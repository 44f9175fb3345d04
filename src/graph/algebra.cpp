#include "graph/algebra.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace inlier::graph {
namespace {

Expr make(Op op, Expr a, Expr b = {}, Expr c = {}) { return a.graph().make(op, a, b, c); }

// Puts constants first and otherwise the older node, so that a*b and b*a are one node.
void order(Expr& a, Expr& b) {
  if (std::pair(!b.number(), b.id()) < std::pair(!a.number(), a.id())) std::swap(a, b);
}

// Each rule looks one node down and no further, so that a long expression costs no deep recursion.
bool is_root_of_non_negative(Expr a) {
  return a.op() == Op::sqrt && a.operand(0).node().non_negative;
}

Expr decay(Expr a) { return make(Op::decay, a.op() == Op::negate ? a.operand(0) : a); }

Expr whole_power(Expr base, int exponent) {
  if (exponent < 0) return reciprocal(whole_power(base, -exponent));
  if (exponent == 0) return base.constant(1);
  if (exponent == 1) return base;
  const Expr even = square(whole_power(base, exponent / 2));
  return exponent % 2 == 0 ? even : even * base;
}

}  // namespace

Expr operator-(Expr a) { return a.op() == Op::negate ? a.operand(0) : make(Op::negate, a); }

Expr operator+(Expr a, Expr b) {
  order(a, b);
  if (a.number() == 0) return b;
  if (b.op() == Op::negate) return make(Op::subtract, a, b.operand(0));
  if (a.op() == Op::negate) return make(Op::subtract, b, a.operand(0));
  return make(Op::add, a, b);
}

Expr operator-(Expr a, Expr b) {
  if (b.number() == 0) return a;
  if (a.number() == 0 && !b.number()) return -b;
  if (a.op() == Op::add && a.varies(by_parameter) && (a.operand(0) == b || a.operand(1) == b)) {
    return a.operand(a.operand(0) == b ? 1 : 0);
  }
  return b.op() == Op::negate ? a + b.operand(0) : make(Op::subtract, a, b);
}

Expr operator*(Expr a, Expr b) {
  order(a, b);
  if (a.number() == 1) return b;
  if (a.number() == -1) return -b;
  return a == b ? square(a) : make(Op::multiply, a, b);
}

// With parameters, the reciprocal is computed only as often as b changes, and the gradient reuses
// it. Data alone divide exactly, so that `x/10 == 0.3` holds.
Expr operator/(Expr a, Expr b) {
  const bool exact = !a.varies(by_parameter) && !b.varies(by_parameter);
  return exact ? make(Op::divide, a, b) : a * reciprocal(b);
}

Expr chain(Expr a, Expr b) {
  order(a, b);
  if (a.number() == 0) return a;
  if (a == b || (a.number() && std::isfinite(a.node().value))) return a * b;
  return make(Op::chain, a, b);
}

Expr square(Expr a) {
  if (is_root_of_non_negative(a)) return a.operand(0);
  return make(Op::square, a.op() == Op::negate || a.op() == Op::abs ? a.operand(0) : a);
}

Expr reciprocal(Expr a) { return make(Op::reciprocal, a); }

Expr abs(Expr a) { return a.node().non_negative ? a : make(Op::abs, a); }

Expr log(Expr a) {
  if (a.op() == Op::exp) return a.operand(0);
  if (a.op() == Op::logistic) return -softplus(-a.operand(0));
  if (a.op() == Op::sqrt) return 0.5 * make(Op::log, a.operand(0));
  return make(Op::log, a);
}

Expr log1p(Expr a) {
  if (a.op() == Op::negate && a.operand(0).op() == Op::logistic) {
    return -softplus(a.operand(0).operand(0));
  }
  return a.op() == Op::exp ? softplus(a.operand(0)) : make(Op::log1p, a);
}

Expr log10(Expr a) {
  return a.varies(by_parameter) ? std::numbers::log10e * log(a) : make(Op::log10, a);
}

Expr logistic(Expr a) { return make(Op::logistic, a, decay(a)); }

Expr log_add_exp(Expr a, Expr b) {
  return make(Op::log_add_exp, a, b, make(Op::log1p, decay(b - a)));
}

Expr power(Expr base, Expr exponent) {
  if (const std::optional<double> n = exponent.number(); n && !base.number()) {
    if (*n == std::round(*n) && std::abs(*n) <= 32) return whole_power(base, static_cast<int>(*n));
    if (*n == 0.5) return sqrt(base);
  }
  // A negative base has no power for almost any value of a parameter, so the logarithm loses
  // nothing.
  if (exponent.varies(by_parameter)) return exp(chain(exponent, log(base)));
  return make(Op::power, base, exponent);
}

Expr less_equal(Expr a, Expr b) {
  const bool certain =
      (a.number() == 0 && b.node().non_negative && b.op() != Op::sqrt && b.varies(by_parameter)) ||
      (a.op() == Op::logistic && b.number() == 1);
  return certain ? a.constant(1) : make(Op::less_equal, a, b);
}

Expr where(Expr condition, Expr if_true, Expr if_false) {
  if (condition.number()) return condition.number() != 0 ? if_true : if_false;
  return if_true == if_false ? if_true : make(Op::where, condition, if_true, if_false);
}

Expr build(Op op, Expr a, Expr b, Expr c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::square: return square(a);
    case Op::abs: return abs(a);
    case Op::decay: return decay(a);
    case Op::log: return log(a);
    case Op::log1p: return log1p(a);
    case Op::log10: return log10(a);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::chain: return chain(a, b);
    case Op::divide: return a / b;
    case Op::power: return power(a, b);
    case Op::less_equal: return less_equal(a, b);
    case Op::logistic: return logistic(a);
    case Op::kepler: return b.number() == 0 ? make(Op::tan, 0.5 * a) : make(op, a, b);
    case Op::where: return where(a, b, c);
    case Op::log_add_exp: return log_add_exp(a, b);
    default: return make(op, a, b, c);
  }
}

Factors factorise(Expr a) {
  Expr common = a.constant(1);
  while (a.varies(by_row)) {
    if (a.op() == Op::negate) {
      common = -common;
      a = a.operand(0);
      continue;
    }
    if (a.op() != Op::multiply && a.op() != Op::chain) return {common, a};
    const std::size_t fixed = a.operand(0).varies(by_row) ? 1 : 0;
    if (a.operand(fixed).varies(by_row)) return {common, a};
    common = chain(common, a.operand(fixed));
    a = a.operand(1 - fixed);
  }
  return {chain(common, a), a.constant(1)};
}

Expr sum(std::size_t plate, Expr a) {
  const auto [common, per_row] = factorise(a);
  const auto plain = [&](Expr b) { return a.graph().make(Op::sum, b, {}, {}, plate); };
  if (per_row.op() != Op::log_add_exp) return chain(common, plain(per_row));
  // Apart, the logarithms become one logarithm of a product.
  const Expr larger = max(per_row.operand(0), per_row.operand(1));
  return chain(common, plain(larger) + plain(per_row.operand(2)));
}

Expr total(Terms terms) {
  const auto cost = [](Expr term) {
    return std::pair(term.varies(by_row), term.varies(by_parameter));
  };
  std::ranges::stable_sort(terms, {}, cost);
  Expr result = terms.front();
  for (const Expr term : std::span(terms).subspan(1)) result = result + term;
  return result;
}

}  // namespace inlier::graph
