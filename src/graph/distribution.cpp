#include "graph/distribution.hpp"

#include <limits>

namespace inlier::graph {
namespace {

Expr impossible(Expr like) { return like.constant(-std::numeric_limits<double>::infinity()); }

}  // namespace

Support intersection(const Support& a, const Support& b) {
  const auto tighter = [](Op op, Expr first, Expr second) {
    if (first && second) return build(op, first, second);
    return first ? first : second;
  };
  return {tighter(Op::max, a.low, b.low), tighter(Op::min, a.high, b.high)};
}

Expr within(const Support& support, Expr x) {
  const Expr one = x.constant(1);
  return (support.low ? less_equal(support.low, x) : one) *
         (support.high ? less_equal(x, support.high) : one);
}

Expr guarded_log_density(const Distribution& distribution, Expr x) {
  return where(within(distribution.support(), x), total(distribution.log_density(x)),
               impossible(x));
}

Expr only_if(Expr condition) {
  return where(condition, condition.constant(0), impossible(condition));
}

}  // namespace inlier::graph
