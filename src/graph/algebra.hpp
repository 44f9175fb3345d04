// Builds expressions, simplifying as it goes. Every rule saves work per row or avoids an overflow.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace inlier::graph {

Expr operator-(Expr a);
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
inline Expr operator+(Expr a, double b) { return a + a.constant(b); }
inline Expr operator-(Expr a, double b) { return a - a.constant(b); }
inline Expr operator-(double a, Expr b) { return b.constant(a) - b; }
inline Expr operator*(double a, Expr b) { return b.constant(a) * b; }

/// a*b, but 0 if either is 0, even beside an infinity or a NaN.
Expr chain(Expr a, Expr b);
Expr square(Expr a);
Expr reciprocal(Expr a);
Expr abs(Expr a);
Expr log(Expr a);
Expr log1p(Expr a);
Expr log10(Expr a);
Expr logistic(Expr a);
Expr log_add_exp(Expr a, Expr b);
Expr power(Expr base, Expr exponent);
Expr less_equal(Expr a, Expr b);
Expr where(Expr condition, Expr if_true, Expr if_false);

/// Any operation but a sum, through its rules if it has some.
Expr build(Op op, Expr a, Expr b = {}, Expr c = {});

inline Expr sqrt(Expr a) { return build(Op::sqrt, a); }
inline Expr exp(Expr a) { return build(Op::exp, a); }
inline Expr expm1(Expr a) { return build(Op::expm1, a); }
inline Expr log_gamma(Expr a) { return build(Op::log_gamma, a); }
inline Expr min(Expr a, Expr b) { return build(Op::min, a, b); }
inline Expr max(Expr a, Expr b) { return build(Op::max, a, b); }
inline Expr less(Expr a, Expr b) { return build(Op::less, a, b); }
inline Expr equal(Expr a, Expr b) { return build(Op::equal, a, b); }
inline Expr softplus(Expr a) { return log_add_exp(a.constant(0), a); }
inline Expr log_beta(Expr a, Expr b) { return log_gamma(a) + log_gamma(b) - log_gamma(a + b); }

/// Over the rows of a plate, with all that does not vary by row taken outside.
Expr sum(std::size_t plate, Expr a);

/// Addends kept apart, so that each is computed only as often as it changes.
using Terms = std::vector<Expr>;
/// Adds at least one term, those that change least first.
Expr total(Terms terms);

/// a = common * per_row, where `common` does not vary by row and `per_row` may be the constant 1.
struct Factors {
  Expr common;
  Expr per_row;
};
Factors factorise(Expr a);

}  // namespace inlier::graph
