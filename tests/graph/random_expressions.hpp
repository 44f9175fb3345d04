// Expressions of every operation, drawn at random.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "evaluation.hpp"

namespace inlier::test {

using graph::Expr;
using graph::Op;

/// An expression, and its value at each row from arithmetic that knows nothing of the graph.
struct Sample {
  Expr expression;
  std::vector<double> values;
};

class RandomExpressions {
 public:
  static constexpr std::size_t rows = 11;

  explicit RandomExpressions(unsigned seed) : random_(seed) {
    for (double& value : position) value = number();
    for (std::size_t row = 0; row < rows; ++row) {
      column_.push_back(number());
      index_.push_back(2 + random_() % 3);
    }
    pool_ = {
        leaf(graph.leaf(Op::parameter, 0), [&](std::size_t) { return position[0]; }),
        leaf(graph.leaf(Op::parameter, 1), [&](std::size_t) { return position[1]; }),
        leaf(graph.leaf(Op::column, 0), [&](std::size_t row) { return column_[row]; }),
        leaf(graph.leaf(Op::element, 0), [&](std::size_t row) { return position[index_[row]]; }),
        leaf(graph.constant(1.5), [](std::size_t) { return 1.5; })};
  }

  // Operands are drawn from all that came before, so that subexpressions are shared.
  Sample grow(int steps) {
    while (steps > 0) {
      const Sample next = combine(pool_[pool_.size() - 1 - random_() % 2], pick(), pick());
      if (!std::ranges::all_of(next.values,
                               [](double v) { return std::abs(v) < 20 && std::abs(v) > 0.01; }))
        continue;
      pool_.push_back(next);
      --steps;
    }
    return pool_.back();
  }

  [[nodiscard]] simd::Data data() const {
    return {.dimension = 5,
            .coordinates = {0, 1},
            .columns = {column_},
            .indices = {index_},
            .plates = {{rows}}};
  }

  graph::Graph graph;
  std::vector<double> position = std::vector<double>(5);

 private:
  double number() { return static_cast<double>(random_() % 4000) / 1000 - 1.9995; }
  const Sample& pick() { return pool_[random_() % pool_.size()]; }

  static Sample leaf(Expr expression, const std::function<double(std::size_t)>& value) {
    Sample sample{expression, std::vector<double>(rows)};
    for (std::size_t row = 0; row < rows; ++row) sample.values[row] = value(row);
    return sample;
  }

  Sample combine(const Sample& for_x, const Sample& for_y, const Sample& for_z) {
    // Each formula is written once for numbers and once for the graph.
    const auto both = [&](Expr expression, double (*formula)(double, double, double)) {
      return leaf(expression, [&](std::size_t r) {
        return formula(for_x.values[r], for_y.values[r], for_z.values[r]);
      });
    };
    const Expr x = for_x.expression;
    const Expr y = for_y.expression;
    using D = double;
    switch (random_() % 26) {
      case 0: return both(x + y, [](D a, D b, D) { return a + b; });
      case 1: return both(y - x, [](D a, D b, D) { return b - a; });
      case 2: return both(x * y, [](D a, D b, D) { return a * b; });
      case 3: return both(y / x, [](D a, D b, D) { return b / a; });
      case 4: return both(-x, [](D a, D, D) { return -a; });
      case 5: return both(exp(x), [](D a, D, D) { return std::exp(a); });
      case 6: return both(log(x), [](D a, D, D) { return std::log(a); });
      case 7: return both(log1p(x), [](D a, D, D) { return std::log1p(a); });
      case 8: return both(sqrt(x), [](D a, D, D) { return std::sqrt(a); });
      case 9: return both(abs(x), [](D a, D, D) { return std::abs(a); });
      case 10: return both(build(Op::sin, x), [](D a, D, D) { return std::sin(a); });
      case 11: return both(build(Op::cos, x), [](D a, D, D) { return std::cos(a); });
      case 12: return both(build(Op::tan, x), [](D a, D, D) { return std::tan(a); });
      case 13: return both(build(Op::atan, x), [](D a, D, D) { return std::atan(a); });
      case 14: return both(build(Op::tanh, x), [](D a, D, D) { return std::tanh(a); });
      case 15: return both(build(Op::erf, x), [](D a, D, D) { return std::erf(a); });
      case 16: return both(logistic(x), [](D a, D, D) { return 1 / (1 + std::exp(-a)); });
      case 17: return both(build(Op::atan2, x, y), [](D a, D b, D) { return std::atan2(a, b); });
      case 18: return both(min(x, y), [](D a, D b, D) { return std::min(a, b); });
      case 19: return both(max(x, y), [](D a, D b, D) { return std::max(a, b); });
      case 20: return both(power(abs(x), y), [](D a, D b, D) { return std::pow(std::abs(a), b); });
      case 21: return both(power(x, x.constant(-3)), [](D a, D, D) { return std::pow(a, -3); });
      case 22:
        return both(log_add_exp(x, y),
                    [](D a, D b, D) { return std::log(std::exp(a) + std::exp(b)); });
      case 23: return both(expm1(x), [](D a, D, D) { return std::expm1(a); });
      case 24: return both(log_gamma(abs(x)), [](D a, D, D) { return std::lgamma(std::abs(a)); });
      default:
        return both(where(less(x.constant(0), y), x, for_z.expression),
                    [](D a, D b, D c) { return b > 0 ? a : c; });
    }
  }

  std::mt19937 random_;
  std::vector<double> column_;
  std::vector<std::uint32_t> index_;
  std::vector<Sample> pool_;
};

}  // namespace inlier::test
