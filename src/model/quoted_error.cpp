#include "model/quoted_error.hpp"

namespace inlier::model {
namespace {

using graph::by_parameter;
using graph::Expr;
using graph::Op;

// Unset if there are none.
Expr fixed_addends(Expr sum, bool with_constants) {
  if (!sum.varies(by_parameter)) return with_constants || sum.varies(graph::by_row) ? sum : Expr();
  if (sum.op() != Op::add) return {};
  const Expr first = fixed_addends(sum.operand(0), with_constants);
  const Expr second = fixed_addends(sum.operand(1), with_constants);
  if (first && second) return first + second;
  return first ? first : second;
}

}  // namespace

Expr quoted_part(Expr scale) {
  if (!scale.varies(by_parameter)) return scale;
  if (scale.op() != Op::sqrt) return {};
  for (const bool with_constants : {false, true}) {
    if (const Expr variance = fixed_addends(scale.operand(0), with_constants))
      return sqrt(variance);
  }
  return {};
}

Expr quoted_error(const graph::Distribution& noise) {
  const std::optional<graph::ScaledNormal> form = noise.scaled_normal();
  return form ? quoted_part(form->sd) : Expr();
}

}  // namespace inlier::model
