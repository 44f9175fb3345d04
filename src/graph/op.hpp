// The operations that a graph is made of, and what each means for plain numbers.
#pragma once

#include <cstdint>

namespace inlier::graph {

enum class Op : std::uint8_t {
  // Leaves.
  constant,
  input,      ///< A number that is fixed when data are bound.
  parameter,  ///< One coordinate of the position.
  column,     ///< A number per row.
  element,    ///< A coordinate per row, picked by an index.

  // One operand.
  sum,  ///< Over the rows of a plate.
  negate,
  square,
  reciprocal,
  sqrt,
  abs,
  floor,
  exp,
  expm1,
  decay,  ///< exp(-|a|), which `logistic` and `log_add_exp` share.
  log,
  log1p,
  log10,  ///< Only of data, where it must be exact at powers of ten.
  sin,
  cos,
  tan,
  atan,
  tanh,
  erf,
  log_gamma,
  digamma,
  log_normal_cdf,
  normal_quantile,

  // Two operands.
  add,
  subtract,
  multiply,
  chain,  ///< a*b, but 0 if either is 0, even beside an infinity or a NaN.
  divide,
  power,
  atan2,
  min,
  max,
  less,  ///< Comparisons give 1 or 0, and 0 for a NaN.
  less_equal,
  equal,
  logistic,     ///< Of a, given b = decay(a).
  log_gamma_p,  ///< Logarithms of the regularised incomplete gamma functions: shape a, at b.
  log_gamma_q,
  gamma_p_inverse,
  kepler,  ///< This and the overlaps are described in `orbit_math-inl.hpp`.
  overlap_by_distance,
  overlap_by_radius,
  interpolate,  ///< At a, in the `Lookup` whose handle is b.
  interpolate_slope,
  entry,  ///< Number a of the array whose handle is b.

  // Three operands.
  where,
  log_add_exp,  ///< Of a and b, given c = log1p(decay(b - a)).
  log_beta_p,   ///< Logarithm of the regularised incomplete beta function: shapes a and b, at c.
  overlap,
  beta_p_inverse,

  // Only in compiled programs.
  multiply_add,       ///< c + a*b
  multiply_subtract,  ///< c - a*b
  chain_add,
  chain_subtract,
  sum_chain,      ///< The sum of chain(a, b).
  sum_product,    ///< The sum of a*b.
  sum_log1p_unit  ///< The sum of log1p(a), for a in [0, 1].
};

constexpr int arity(Op op) {
  if (op < Op::sum) return 0;
  if (op < Op::add || op == Op::sum_log1p_unit) return 1;
  return op < Op::where || op >= Op::sum_chain ? 2 : 3;
}

/// The value of any operation from `negate` to `beta_p_inverse`.
double apply(Op op, double a, double b = 0, double c = 0);

}  // namespace inlier::graph
