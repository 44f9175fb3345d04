// Printed source against the SIMD evaluator.
#include <cmath>
#include <ranges>

#include "fit/completed.hpp"
#include "fit/posterior.hpp"
#include "gpu/cards.hpp"
#include "gpu/compiler.hpp"
#include "gpu/kernel_cache.hpp"
#include "gpu/models.hpp"
#include "gpu/offload.hpp"
#include "graph/random_expressions.hpp"

namespace inlier::test {
namespace {

using sampling::Vector;

struct Point {
  Vector position;
  Vector gradient;
  double value = 0;
};

// A chain that takes tiny steps, from a point that it believes to be low, ends close by.
Point evaluated_near(sampling::Accelerator& accelerator, const Vector& centre, double value) {
  using Chain = sampling::Chain<sampling::Random>;
  const auto size = static_cast<int>(centre.size());
  std::vector<double> storage(Chain::storage_size(size));
  Chain chain(size, storage.data(), {1, sampling::Purpose::chain}, sampling::StepSize(1e-9));
  chain.nuts.set_log_density(value - 100);
  Point point;
  accelerator.run({&chain, 1}, {.draws = 1, .target_acceptance = 0.8},
                  {centre, sampling::Stretch::from_scales(Vector::Ones(size), 0)}, {},
                  [&](const sampling::Draw& draw) {
                    point = {centre + Vector::Map(draw.position, size),
                             Vector::Map(draw.gradient, size), draw.statistics.log_density};
                  });
  return point;
}

void expect_same(const Point& point, double value, std::span<const double> gradient,
                 double tolerance) {
  ASSERT_TRUE(std::isfinite(value));
  EXPECT_NEAR(point.value, value, 1e-11 * (1 + std::abs(value)));
  for (const auto [i, slope] : std::views::enumerate(gradient)) {
    EXPECT_NEAR(point.gradient[i], slope, tolerance * (1 + std::abs(slope))) << "coordinate " << i;
  }
}

class Printed : public OnCards {
 protected:
  void expect_same_density(const Table& table, const std::string& text) {
    SCOPED_TRACE(text);
    const fitting::Completed whole(table, Model(text), {});
    model::Coordinates coordinates(whole.problem.definition, model::Space::unconstrained);
    gpu::Queue queue(*card, workers);
    fitting::Posterior posterior(whole.problem, coordinates, model::Measure::coordinates, workers);
    posterior.move_to(queue);
    const auto density = posterior.density(1);
    sampling::Random random(1, sampling::Purpose::starts);
    std::vector<double> gradient(whole.problem.dimension());
    for (int trial = 0; trial < 3; ++trial) {
      const Vector centre =
          Vector::NullaryExpr(std::ssize(gradient), [&] { return 0.2 + random.uniform(); });
      double value = 0;
      density->evaluate(centre.data(), &value, gradient.data());
      const Point point = evaluated_near(*posterior.accelerator(), centre, value);
      density->evaluate(point.position.data(), &value, gradient.data());
      expect_same(point, value, gradient, 1e-7);
    }
  }

  const Workers workers;
};

TEST_P(Printed, RandomExpressionsEqualTheEvaluator) {
  gpu::Queue queue(*card, workers);
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    RandomExpressions expressions(seed);
    std::vector<graph::Addend> addends;
    for (int i = 0; i < 30; ++i) addends.push_back({expressions.grow(2).expression, 0});
    const graph::Program program = with_gradient(expressions.graph, addends);
    const simd::BoundProgram bound = simd::bind(program, expressions.data(), 1);
    const Point point = evaluated_near(
        *gpu::accelerator_for({.program = program, .bound = bound, .nanoseconds = 1}, queue),
        Vector::Map(expressions.position.data(), 5), evaluate(bound, expressions.position).value);
    const Evaluated expected = evaluate(bound, sampling::as_span(point.position));
    expect_same(point, expected.value, expected.gradient, 1e-9);
  }
}

TEST_P(Printed, ModelsEqualTheEvaluator) {
  const Table table = varied_table(1, 70);
  for (const char* text : varied_models) expect_same_density(table, text);
  expect_same_density(
      table,
      "p ~ uniform(3, 4); r ~ uniform(0.2, 0.4); e ~ beta(1, 3); w ~ uniform(-pi, pi)\n"
      "y ~ normal(kepler_rv(x, p, 1, 2, e, w) + voigt(x, p, r, e), 1)\n"
      "decay ~ normal(9*transit(x, p, 1, r, 2, 0.3, 0.4, 0.2, e, w), 1)");
}

// A larger team takes them, and the evaluator sums them in blocks.
TEST_P(Printed, LongTablesEqualTheEvaluator) {
  expect_same_density(varied_table(1, is_on_host() ? 34'000 : 70'000),
                      "level[site] ~ normal(0, 5)\nb ~ normal(0, 5)\n"
                      "y ~ level[site] + b*x + outliers(normal(0, yerr), normal(0, 9), 0.1)");
}

TEST_P(Printed, SpecialFunctionsEqualBoosts) {
  const std::vector shapes = {0.01, 0.3, 1.0, 2.5, 17.0, 150.0, 900.0, 9e3, 3e4};
  const std::vector places = {1e-6, 0.02, 0.3, 0.47, 0.5, 0.52, 0.7, 0.999};
  std::array<std::vector<double>, 3> columns;
  for (const auto [a, b, x] : std::views::cartesian_product(shapes, shapes, places)) {
    columns[0].push_back(a);
    columns[1].push_back(b);
    columns[2].push_back(x);
  }
  graph::Graph graph;
  const Expr one = graph.leaf(Op::parameter, 0);
  const Expr a = graph.leaf(Op::column, 0) * one;
  const Expr b = graph.leaf(Op::column, 1);
  const Expr x = graph.leaf(Op::column, 2);
  graph::Outputs outputs;
  for (const Expr value :
       {build(Op::log_gamma_p, a, 2 * a * x), build(Op::log_gamma_q, a, 2 * a * x),
        build(Op::log_beta_p, a, b, x), build(Op::digamma, a), build(Op::digamma, x - a),
        build(Op::log_gamma, a * x), build(Op::log_normal_cdf, x - a), build(Op::log10, a),
        build(Op::floor, a), build(Op::equal, a, b), build(Op::less_equal, a, b)}) {
    outputs.rows.push_back({0, value});
  }
  const graph::Program program = compile(graph, outputs);
  const std::size_t rows = columns[0].size();
  const simd::BoundProgram bound = simd::bind(program,
                                              {.dimension = 1,
                                               .coordinates = {0},
                                               .columns = {columns[0], columns[1], columns[2]},
                                               .plates = {{rows}}},
                                              1);
  const std::array position = {1.0};
  gpu::Queue queue(*card, workers);
  const std::vector<double> found =
      gpu::sums_over_draws(program, bound, position, 1, queue).value_or(std::vector<double>());
  ASSERT_EQ(found.size(), rows * outputs.rows.size());
  simd::Evaluator evaluator(bound, workers);
  evaluator.run(position.data());
  std::vector<double> expected;
  for (std::size_t output = 0; output < outputs.rows.size(); ++output) {
    evaluator.take_rows(output, expected);
    for (std::size_t row = 0; row < rows; ++row) {
      const double value = found[output * rows + row];
      // Near the least double, a probability has few digits or none.
      if (output < 3 && value < -600 && expected[row] < -600) continue;
      if (std::isnan(value) && std::isnan(expected[row])) continue;
      ASSERT_NEAR(value, expected[row], 1e-9 * (1 + std::abs(expected[row])))
          << output << ": " << columns[0][row] << ", " << columns[1][row] << ", "
          << columns[2][row];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Printed, OnCards::both(), OnCards::name);

/// It keeps the sources, and runs nothing.
struct Collector : HostCard {
  Kernel load(const std::string& source) override { return kernels[source] = nullptr; }

  void add(const Table& table, const std::string& text) {
    const fitting::Completed whole(table, Model(text), {});
    model::Coordinates coordinates(whole.problem.definition, model::Space::unconstrained);
    const Workers workers;
    gpu::Queue queue(*this, workers);
    fitting::Posterior(whole.problem, coordinates, model::Measure::coordinates, workers)
        .move_to(queue);
  }
};

SLOW_TEST(GpuSource, CompilesUnderNvrtc) {
  std::optional<gpu::Compiler> compiler;
  try {
    compiler.emplace(20, "sm_90");
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  Collector card;
  for (const char* text : varied_models) card.add(varied_table(1, 70), text);
  card.add(varied_table(1, 3000), varied_models.front());
  graph::Graph graph;
  const Expr curve = graph.leaf(Op::parameter, 0) * graph.leaf(Op::column, 0);
  card.load(gpu::source_of({gpu::Code(compile(graph, {.rows = {{0, curve}}})), {}, false, 32}));
  for (const auto& entry : card.kernels) {
    EXPECT_THAT(compiler->compile(entry.first), ::testing::StartsWith("\177ELF"));
  }
  EXPECT_THAT(error_of([&] { std::ignore = compiler->compile("nonsense"); }),
              AllOf(HasSubstr("cannot compile"), HasSubstr("nonsense")));
}

TEST(GpuSource, HoldsNoNameAndNoNumberOfTheTable) {
  Collector card;
  card.add(table_of("x,y\n1,2\n2,3\n3,5\n"), "a ~ normal(0, 7)\ny ~ normal(a*x, 3)");
  card.add(table_of("\"*/ }; #error\",flux\n4,2\n9,1\n"),
           "b ~ normal(0, 9)\nflux ~ normal(b*`*/ }; #error`, 4)");
  ASSERT_EQ(card.kernels.size(), 1);
  EXPECT_THAT(card.kernels.begin()->first, Not(HasSubstr("#error")));
}

TEST(KernelCache, CompilesOnceAndSurvivesDamage) {
  const Scratch scratch;
  int made = 0;
  const auto get = [&](const std::string& recipe, const std::string& folder = "kernels") {
    return gpu::cached(scratch / folder, recipe, [&] { return recipe + std::to_string(++made); });
  };
  EXPECT_EQ(get("a"), "a1");
  EXPECT_EQ(get("a"), "a1");
  const std::filesystem::path file =
      std::filesystem::directory_iterator(scratch / "kernels")->path();
  EXPECT_EQ(get("b"), "b2");
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  EXPECT_EQ(get("a"), "a3");
  EXPECT_EQ(get("a"), "a3");
  scratch.write("file", "");
  EXPECT_EQ(get("a", "file/kernels"), "a4");
}

}  // namespace
}  // namespace inlier::test
