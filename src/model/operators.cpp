#include "model/operators.hpp"

#include "graph/combined.hpp"
#include "model/processes.hpp"

namespace inlier::model {
namespace {

using graph::Op;
using language::Node;
using language::Source;

Value moved(const Source& source, const Node& node, Value value, Expr shift, Expr scale) {
  if (value.distribution->discrete()) {
    source.fail(node.span,
                "a distribution of counts cannot be shifted or scaled. Put the curve inside it, "
                "as in poisson(exp(a + b*x)).");
  }
  add_requirement(source, value.requirements, {shift, Rule::finite, "the curve", node.span});
  add_requirement(
      source, value.requirements,
      {abs(scale), Rule::positive, "the size of the factor on a distribution", node.span});
  value.distribution = graph::affine(value.distribution, shift, scale);
  return value;
}

Value with_distribution(const Source& source, const Node& node, Value left, Value right) {
  if (left.distribution && right.distribution) {
    source.fail(
        node.span,
        "two distributions cannot be combined with " + node.word +
            ". For rows that come from one or the other, write mixture(d1, d2, weight_of_d2); "
            "for two normal errors, normal(0, hypot(sd1, sd2)).");
  }
  const bool on_left = left.distribution != nullptr;
  const Expr number = on_left ? right.number : left.number;
  const Expr zero = number.constant(0);
  const Expr one = number.constant(1);
  const auto move = [&](Expr shift, Expr scale) {
    return moved(source, node, std::move(on_left ? left : right), shift, scale);
  };
  if (node.word == "+") return move(number, one);
  if (node.word == "-") return on_left ? move(-number, one) : move(number, -one);
  if (node.word == "*") return move(zero, number);
  if (node.word == "/" && on_left) return move(zero, reciprocal(number));
  source.fail(node.span, "a distribution can only be shifted by a number or scaled by one");
}

}  // namespace

Expr truth(Expr value) {
  const bool already =
      value.op() == Op::less || value.op() == Op::less_equal || value.op() == Op::equal;
  return already ? value : less(value.constant(0), abs(value));
}

Expr compare(std::string_view symbol, Expr left, Expr right) {
  if (symbol == "<") return less(left, right);
  if (symbol == "<=") return less_equal(left, right);
  if (symbol == ">") return less(right, left);
  if (symbol == ">=") return less_equal(right, left);
  return symbol == "==" ? equal(left, right) : less(left, right) + less(right, left);
}

Value apply_unary(const Source& source, const Node& node, Value operand) {
  if (!operand.processes.empty() && node.word == "-") {
    const Expr minus_one = operand.processes.front().scale.constant(-1);
    return with_processes(source, {.span = node.span, .word = "*"}, {minus_one}, std::move(operand),
                          apply_binary);
  }
  if (operand.distribution && node.word == "-") {
    const Expr zero = operand.distribution->location().constant(0);
    return moved(source, node, std::move(operand), zero, zero.constant(-1));
  }
  const Expr number = as_number(source, node.children[0], operand);
  return {node.word == "-" ? -number : equal(number, number.constant(0))};
}

Value apply_binary(const Source& source, const Node& node, Value left, Value right) {
  if (left.kernel || right.kernel) return with_kernels(source, node, std::move(left), right);
  if (!left.processes.empty() || !right.processes.empty()) {
    return with_processes(source, node, std::move(left), std::move(right), apply_binary);
  }
  if (left.distribution || right.distribution) {
    return with_distribution(source, node, std::move(left), std::move(right));
  }
  const Expr a = left.number;
  const Expr b = right.number;
  if (node.word == "+") return {a + b};
  if (node.word == "-") return {a - b};
  if (node.word == "*") return {a * b};
  if (node.word == "/") return {a / b};
  if (node.word == "^") return {power(a, b)};
  return {node.word == "and" ? truth(a) * truth(b) : max(truth(a), truth(b))};
}

}  // namespace inlier::model
