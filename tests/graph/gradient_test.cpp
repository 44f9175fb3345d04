#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "evaluation.hpp"
#include "graph/random_expressions.hpp"

namespace inlier::test {
namespace {

TEST(Gradient, RandomExpressionsMatchPlainArithmeticAndFiniteDifferences) {
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomExpressions expressions(seed);
    const Sample sample = expressions.grow(2 + static_cast<int>(seed % 12));
    const graph::Program program = with_gradient(expressions.graph, {{sample.expression, 0}});
    for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
      const simd::BoundProgram bound = simd::bind(program, expressions.data(), width, set);
      EXPECT_NEAR(evaluate(bound, expressions.position).value,
                  std::accumulate(sample.values.begin(), sample.values.end(), 0.0), 1e-9);
      expect_true_gradient(bound, expressions.position, 1e-5);
    });
  }
}

TEST(Gradient, IsFiniteWhereverTheTrueOneIs) {
  graph::Graph graph;
  const Expr a = graph.leaf(Op::parameter, 0);
  const Expr h = graph.leaf(Op::parameter, 1);
  const Expr x = graph.leaf(Op::column, 0);
  const Expr zero = graph.constant(0);
  const std::vector<double> column = {0, 0.5, 3};
  const simd::Data data{
      .dimension = 2, .coordinates = {0, 1}, .columns = {column}, .plates = {{3}}};
  for (const Expr expression : {
           power(x, h),
           power(x / a, h),
           reciprocal(power(a / x, h) + 1),
           power(a * x, graph.constant(0.3)),
           sqrt(a * x),
           sqrt(square(a * x) + square(h * x)),
           exp(h * log(x)),
           exp(-(a / x)),
           where(less(zero, x), a * log(h * x), a),
           where(less(a, x), sqrt(x - a) * h, zero),
           max(a * log(x), h),
           log_add_exp(a * log(x), h),
       }) {
    SCOPED_TRACE(expression.id());
    for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
      expect_true_gradient(simd::bind(with_gradient(graph, {{expression, 0}}), data, width, set),
                           {1.3, 0.7});
    });
  }
}

TEST(Gradient, TakesAVectorOfAdjointsBack) {
  graph::Graph graph;
  const Expr curve = exp(graph.leaf(Op::parameter, 0) * graph.leaf(Op::column, 0));
  const graph::Program program = with_gradient(graph, {{curve, 0, graph.leaf(Op::column, 1)}});
  const std::vector<double> x = {1, 2};
  for (const std::vector<double>& adjoints : {std::vector{3.0, -1.0}, std::vector{0.0, 5.0}}) {
    const simd::Data data{
        .dimension = 1, .coordinates = {0}, .columns = {x, adjoints}, .plates = {{2}}};
    EXPECT_NEAR(evaluate(simd::bind(program, data, 1), std::vector{0.5}).gradient[0],
                adjoints[0] * std::exp(0.5) + adjoints[1] * 2 * std::exp(1.0), 1e-12);
  }
}

}  // namespace
}  // namespace inlier::test
