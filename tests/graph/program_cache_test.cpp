#include "graph/program_cache.hpp"

#include "graph/algebra.hpp"
#include "helpers.hpp"
#include "simd/evaluator.hpp"

namespace inlier::test {
namespace {

TEST(ProgramCache, OneProgramServesAnyConstants) {
  graph::ProgramCache cache;
  const Workers workers;
  const std::vector<double> x = {1, 2, 4};
  const simd::Data data{.dimension = 1, .coordinates = {0}, .columns = {x}, .plates = {{3}}};
  for (const auto& [scale, power] : {std::pair(3.0, 1.5), {7.0, 2.25}, {0.3, 4.5}}) {
    graph::Graph graph;
    const graph::Expr a = graph.leaf(graph::Op::parameter, 0);
    const std::array addends = {graph::Addend{
        scale * graph::power(a, a.constant(power)) * graph.leaf(graph::Op::column, 0), 0}};
    const simd::BoundProgram bound =
        simd::bind(cache.with_gradient(total(graph, addends), addends), data, 1);
    simd::Evaluator evaluator(bound, workers);
    const double position = 1.7;
    double slope = 0;
    evaluator.run(&position, &slope);
    EXPECT_NEAR(evaluator.value(0)[0], 7 * scale * std::pow(position, power), 1e-11);
    EXPECT_NEAR(slope, 7 * scale * power * std::pow(position, power - 1), 1e-11);
  }
  EXPECT_EQ(cache.compilations(), 1);
}

}  // namespace
}  // namespace inlier::test
