#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "evaluation.hpp"
#include "simd/sort.hpp"

namespace inlier::test {
namespace {

using graph::Expr;
using graph::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<double> awkward_numbers() {
  std::vector<double> numbers = {0, std::numeric_limits<double>::quiet_NaN()};
  for (const double size : {5e-324, 1e-300, 1e-17, 1e-8, 0.3, 0.999999, 1.0, 2.5, 40.0, 709.5,
                            711.0, 1e6, 1e300, infinity}) {
    numbers.insert(numbers.end(), {size, -size});
  }
  return numbers;
}

bool agree(double found, double expected) {
  if (!std::isfinite(expected)) return std::isnan(expected) ? std::isnan(found) : found == expected;
  return std::abs(found - expected) <= 2e-15 * std::abs(expected) + 1e-250;
}

TEST(Kernels, AgreeWithTheStandardLibraryOnAwkwardNumbers) {
  std::vector<double> first;
  std::vector<double> second;
  for (const double a : awkward_numbers()) {
    for (const double b : awkward_numbers()) {
      first.push_back(a);
      second.push_back(b);
    }
  }
  const simd::Data data{.columns = {first, second}, .plates = {{first.size()}}};
  for (auto code = static_cast<int>(Op::negate); code <= static_cast<int>(Op::equal); ++code) {
    const auto op = static_cast<Op>(code);
    graph::Graph graph;
    const Expr result = graph.make(op, graph.leaf(Op::column, 0),
                                   arity(op) == 2 ? graph.leaf(Op::column, 1) : Expr());
    const graph::Program program = compile(graph, {.rows = {{0, result}}});
    for (const simd::InstructionSet& set : simd::instruction_sets()) {
      const simd::BoundProgram bound = simd::bind(program, data, 1, set);
      const Workers workers;
      simd::Evaluator evaluator(bound, workers);
      evaluator.run(nullptr);
      std::vector<double> found;
      evaluator.take_rows(0, found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        ASSERT_PRED2(agree, found[i], apply(op, first[i], second[i]))
            << set.name << ", operation " << code << " of " << first[i] << " and " << second[i];
      }
    }
  }
}

// Σ w_r·log(e^(a·x_r) + e^(v[g_r])) and its gradient, by plain loops.
TEST(Evaluator, SumsGathersAndScattersAtAnyLength) {
  graph::Graph graph;
  const Expr term = log_add_exp(graph.leaf(Op::parameter, 0) * graph.leaf(Op::column, 0),
                                graph.leaf(Op::element, 0));
  const graph::Program program = with_gradient(graph, {{term, 0}});
  const std::vector<double> position = {0.7, -1, 0.2, 0.5};
  for (const std::size_t rows : {1, 2, 7, 8, 9, 511, 512, 513, 70'001}) {
    std::vector<double> x(rows);
    std::vector<std::uint32_t> group(rows);
    Evaluated expected{0, std::vector<double>(4)};
    for (std::size_t row = 0; row < rows; ++row) {
      x[row] = std::sin(static_cast<double>(row));
      group[row] = 1 + row % 3;
      const double own = std::exp(position[0] * x[row]);
      const double both = own + std::exp(position[group[row]]);
      expected.value += std::log(both);
      expected.gradient[0] += x[row] * own / both;
      expected.gradient[group[row]] += 1 - own / both;
    }
    const simd::Data data{
        .dimension = 4, .coordinates = {0}, .columns = {x}, .indices = {group}, .plates = {{rows}}};
    for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
      const Evaluated found = evaluate(simd::bind(program, data, width, set), position);
      const double tolerance = 1e-12 * static_cast<double>(rows);
      EXPECT_NEAR(found.value, expected.value, tolerance) << rows << " rows";
      for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(found.gradient[i], expected.gradient[i], tolerance);
      }
    });
  }
}

// Σ exp(Σ b_k·x_k), where one row of the last column is minus infinity and so counts for nothing.
TEST(Evaluator, LinearPredictorsOfAnyLength) {
  constexpr std::size_t rows = 301;
  for (std::uint32_t terms = 1; terms <= 10; ++terms) {
    graph::Graph graph;
    Expr predictor = graph.constant(0);
    simd::Data data{.dimension = terms, .plates = {{rows}}};
    std::vector columns(terms, std::vector<double>(rows));
    std::vector<double> sums(rows);
    for (std::uint32_t k = 0; k < terms; ++k) {
      predictor = predictor + graph.leaf(Op::parameter, k) * graph.leaf(Op::column, k);
      for (std::size_t row = 0; row < rows; ++row) {
        columns[k][row] =
            k + 1 == terms && row == 7 ? -infinity : std::sin(static_cast<double>(row * (k + 1)));
        sums[row] += 0.3 * columns[k][row];
      }
      data.coordinates.push_back(k);
      data.columns.emplace_back(columns[k]);
    }
    double expected = 0;
    for (const double sum : sums) expected += std::exp(sum);
    const std::vector position(terms, 0.3);
    for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
      const simd::BoundProgram bound =
          simd::bind(with_gradient(graph, {{exp(predictor), 0}}), data, width, set);
      EXPECT_NEAR(evaluate(bound, position).value, expected, 1e-10);
      expect_true_gradient(bound, position);
    });
  }
}

TEST(Evaluator, RowsOnThreadsGiveTheSameBits) {
  constexpr std::size_t rows = 2'000'000;
  std::vector<double> x(rows);
  std::vector<std::uint32_t> group(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    x[row] = std::sin(static_cast<double>(row));
    group[row] = row % 5;
  }
  graph::Graph graph;
  const Expr term = log1p(square(exp(graph.leaf(Op::element, 0)) - graph.leaf(Op::column, 0)));
  const simd::BoundProgram bound =
      simd::bind(with_gradient(graph, {{term, 0}}),
                 {.dimension = 5, .columns = {x}, .indices = {group}, .plates = {{rows}}}, 1);
  const std::vector<double> position = {0.1, 0.2, 0.3, 0.4, 0.5};
  const Evaluated alone = evaluate(bound, position, 1);
  const Evaluated shared = evaluate(bound, position, 4);
  EXPECT_EQ(alone.value, shared.value);
  EXPECT_EQ(alone.gradient, shared.gradient);
}

TEST(Sort, OrdersValuesThatDifferOnlyInTheirLastBits) {
  std::mt19937 random(1);
  std::vector<double> values = {-infinity, infinity, 0, -0.0};
  for (int i = 0; i < 5000; ++i) {
    values.push_back((i % 2 == 0 ? 2457000 : -2457000) +
                     1e-9 * static_cast<double>(random() % 3000));
  }
  std::vector<double> sorted;
  for (const std::uint32_t i : simd::ascending_order(values)) sorted.push_back(values[i]);
  std::ranges::sort(values);
  EXPECT_EQ(sorted, values);
}

TEST(Sort, RepeatedValuesOfAnySizeComeOutInOrder) {
  for (const double unit : {1e-17, -1e-300, 1.0, 1e20}) {
    for (std::size_t distinct = 2; distinct < 200; ++distinct) {
      std::vector<double> values(4096);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = unit * static_cast<double>(std::min(i * 7919 % 4096, distinct));
      }
      std::vector<double> expected = values;
      std::ranges::sort(expected);
      simd::sort(values);
      ASSERT_EQ(values, expected) << unit;
    }
  }
}

}  // namespace
}  // namespace inlier::test
