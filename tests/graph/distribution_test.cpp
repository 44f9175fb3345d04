#include <gtest/gtest.h>

#include <boost/math/distributions.hpp>
#include <boost/math/quadrature/tanh_sinh.hpp>
#include <cmath>

#include "evaluation.hpp"
#include "graph/combined.hpp"
#include "graph/continuous.hpp"
#include "graph/discrete.hpp"

namespace inlier::test {
namespace {

using namespace graph;  // NOLINT(google-build-using-namespace)
namespace math = boost::math;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double first = 1.7;
constexpr double second = 2.6;

struct Case {
  const char* name;
  /// Of two parameters, whose values are `first` and `second`.
  DistributionPtr (*make)(Expr, Expr);
  /// Where the density jumps or bends, with the ends of its support.
  std::vector<double> breaks;
  /// From Boost.Math, if it has the family.
  double (*density)(double) = nullptr;
};

void PrintTo(const Case& c, std::ostream* out) { *out << c.name; }

std::vector<Case> continuous_cases() {
  using E = Expr;
  const std::vector<double> line = {-infinity, first, infinity};
  const std::vector<double> positive = {0, infinity};
  return {
      {"normal", normal, line, [](double x) { return pdf(math::normal(first, second), x); }},
      {"half_normal", [](E, E b) { return half_normal(b); }, positive,
       [](double x) { return 2 * pdf(math::normal(0, second), x); }},
      {"log_normal", [](E a, E b) { return log_normal(a, 0.2 * b); }, positive,
       [](double x) { return pdf(math::lognormal(first, 0.2 * second), x); }},
      {"split_normal", [](E a, E b) { return split_normal(a, b, 0.5 * a); }, line},
      {"uniform", uniform, {first, second}, [](double) { return 1 / (second - first); }},
      {"log_uniform",
       log_uniform,
       {first, second},
       [](double x) { return 1 / (x * std::log(second / first)); }},
      {"student_t", [](E a, E b) { return student_t(b, a, a); }, line,
       [](double x) { return pdf(math::students_t(second), (x - first) / first) / first; }},
      {"cauchy", cauchy, line, [](double x) { return pdf(math::cauchy(first, second), x); }},
      {"half_cauchy", [](E a, E) { return half_cauchy(a); }, positive,
       [](double x) { return 2 * pdf(math::cauchy(0, first), x); }},
      {"laplace", laplace, line, [](double x) { return pdf(math::laplace(first, second), x); }},
      {"exponential", [](E a, E) { return exponential(a); }, positive,
       [](double x) { return pdf(math::exponential(first), x); }},
      {"gamma", graph::gamma, positive,
       [](double x) { return pdf(math::gamma_distribution(first, 1 / second), x); }},
      {"inv_gamma", inv_gamma, positive,
       [](double x) { return pdf(math::inverse_gamma(first, second), x); }},
      {"beta",
       graph::beta,
       {0, 1},
       [](double x) { return pdf(math::beta_distribution(first, second), x); }},
      {"truncated_normal",
       [](E a, E b) { return truncated(normal(a, b), {-a, b}); },
       {-first, second}},
      {"truncated_far_tail",
       [](E a, E b) { return truncated(normal(-2 * a, a.constant(1)), {a, b}); },
       {first, second}},
      {"truncated_student_t",
       [](E a, E b) { return truncated(student_t(b, a, a), {a, {}}); },
       {first, infinity}},
      {"truncated_gamma",
       [](E a, E b) { return truncated(graph::gamma(a, b), {-a, b}); },
       {0, second}},
      {"truncated_beta",
       [](E a, E b) { return truncated(graph::beta(a, b), {{}, 0.4 * a}); },
       {0, 0.4 * first}},
      {"truncated_half_normal",
       [](E a, E b) { return truncated(half_normal(a), {a.constant(0), b}); },
       {0, second}},
      {"truncated_log_normal",
       [](E a, E b) { return truncated(log_normal(a, b), {a.constant(0), b}); },
       {0, second}},
      {"truncated_flat",
       [](E a, E b) { return truncated(flat(a.graph()), {a, b}); },
       {first, second}},
      {"truncated_mixture",
       [](E a, E b) { return truncated(mixture(half_normal(a), cauchy(b, b), 0.3 * a), {-a, b}); },
       {-first, 0, second}},
      {"mixture",
       [](E a, E b) { return mixture(normal(a, b), uniform(a, b), 0.1 * b); },
       {-infinity, first, second, infinity}},
      {"one_sided_outliers",
       [](E a, E b) {
         return affine(outliers(cauchy(a.constant(0), a), half_normal(b), 0.2 * a), a, b);
       },
       line},
      {"flipped", [](E a, E b) { return affine(graph::gamma(b, a), a, -b); }, {-infinity, first}},
      {"flipped_by_a_constant",
       [](E a, E b) { return affine(half_normal(b), a, a.constant(-2)); },
       {-infinity, first}},
  };
}

std::vector<Case> discrete_cases() {
  using E = Expr;
  return {
      {"poisson",
       [](E, E b) { return poisson(b); },
       {},
       [](double k) { return pdf(math::poisson(second), k); }},
      {"bernoulli",
       [](E a, E) { return bernoulli(0.2 * a); },
       {},
       [](double k) { return k == 1 ? 0.2 * first : 1 - 0.2 * first; }},
      {"bernoulli_logistic",
       [](E a, E) { return bernoulli(logistic(a)); },
       {},
       [](double k) { return 1 / (1 + std::exp(k == 1 ? -first : first)); }},
      {"binomial",
       [](E a, E) { return binomial(a.constant(7), 0.2 * a); },
       {},
       [](double k) { return pdf(math::binomial(7, 0.2 * first), k); }},
      {"negative_binomial",
       negative_binomial,
       {},
       [](double k) { return pdf(math::negative_binomial(second, second / (first + second)), k); }},
      {"nearly_poisson",
       [](E a, E b) { return negative_binomial(a, 1e14 * b); },
       {},
       [](double k) { return pdf(math::poisson(first), k); }},
      {"truncated_poisson",
       [](E a, E b) { return truncated(poisson(b), {a.constant(1), a.constant(5)}); }},
      {"mixed_counts",
       [](E a, E b) { return outliers(poisson(b), binomial(a.constant(3), 0.3 * a), 0.1 * a); }},
  };
}

/// One expression of x and the two parameters.
class Function {
 public:
  explicit Function(Expr expression)
      : program_(with_gradient(expression.graph(), {{expression}})), bound_(bind(1)) {}

  double operator()(double x) const { return evaluate(bound_, std::array{x, first, second}).value; }
  [[nodiscard]] simd::BoundProgram bind(
      std::size_t width, const simd::InstructionSet& set = simd::chosen_instruction_set()) const {
    return simd::bind(program_, {.dimension = 3, .coordinates = {0, 1, 2}}, width, set);
  }

 private:
  Program program_;
  simd::BoundProgram bound_;
};

/// The same without a gradient, for what has none.
double value_at(Expr expression, double x) {
  const simd::Data data{.dimension = 3, .coordinates = {0, 1, 2}};
  return evaluate(simd::bind(compile(expression.graph(), {.values = {expression}}), data, 1),
                  std::array{x, first, second})
      .value;
}

class DistributionTest : public testing::TestWithParam<Case> {
 protected:
  // The mass up to x.
  static double integral(const std::function<double(double)>& density,
                         const std::vector<double>& breaks, double x = infinity) {
    double mass = 0;
    for (std::size_t i = 1; i < breaks.size() && breaks[i - 1] < x; ++i) {
      mass += math::quadrature::tanh_sinh<double>().integrate(density, breaks[i - 1],
                                                              std::min(breaks[i], x), 1e-10);
    }
    return mass;
  }
  [[nodiscard]] double density(double x) const {
    return std::abs(x) > 1e150 ? 0 : std::exp(log_density_(x));
  }
  [[nodiscard]] double mass_below(double x) const {
    return integral([&](double t) { return density(t); }, GetParam().breaks, x);
  }

  Graph graph_;
  Expr x_ = graph_.leaf(Op::parameter, 0);
  DistributionPtr distribution_ =
      GetParam().make(graph_.leaf(Op::parameter, 1), graph_.leaf(Op::parameter, 2));
  Function log_density_{guarded_log_density(*distribution_, x_)};
};

using Continuous = DistributionTest;
using Discrete = DistributionTest;

TEST_P(Continuous, IntegratesToOneAndIsZeroOutside) {
  EXPECT_NEAR(mass_below(infinity), 1, 1e-8);
  for (const double outside : {GetParam().breaks.front() - 0.1, GetParam().breaks.back() + 0.1}) {
    EXPECT_EQ(density(outside), 0);
  }
}

TEST_P(Continuous, TailsAndReferenceDensityAgree) {
  for (const double u : {0.02, 0.31, 0.77, 0.99}) {
    const double x = value_at(distribution_->draw(x_), u);
    EXPECT_NEAR(std::exp(value_at(distribution_->log_cdf(x_), x)), mass_below(x), 1e-7);
    EXPECT_NEAR(std::exp(value_at(distribution_->log_survival(x_), x)), 1 - mass_below(x), 1e-7);
    if (GetParam().density != nullptr) {
      EXPECT_NEAR(density(x), GetParam().density(x), 1e-12);
    }
  }
}

TEST_P(Continuous, DrawsFollowTheDensity) {
  constexpr int count = 500;
  std::vector<double> draws(count);
  for (int i = 0; i < count; ++i) {
    draws[static_cast<std::size_t>(i)] = value_at(distribution_->draw(x_), (i + 0.5) / count);
  }
  std::ranges::sort(draws);
  for (const std::size_t rank : {25, 200, 400, 490}) {
    EXPECT_NEAR(mass_below(draws[rank]), (static_cast<double>(rank) + 0.5) / count, 2.0 / count);
  }
}

TEST_P(Continuous, GradientsMatchFiniteDifferences) {
  for (const Expr expression : {guarded_log_density(*distribution_, x_), distribution_->log_cdf(x_),
                                distribution_->log_survival(x_)}) {
    const Function function(expression);
    for (const double u : {0.13, 0.81}) {
      for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
        expect_true_gradient(function.bind(width, set),
                             {value_at(distribution_->draw(x_), u), first, second}, 1e-5);
      });
    }
  }
}

TEST_P(Continuous, ComponentsAndScaleMixturesRebuildTheDensity) {
  const double x = value_at(distribution_->draw(x_), 0.8);
  double total = 0;
  for (const Component& part : components(distribution_)) {
    double own = std::exp(value_at(guarded_log_density(*part.distribution, x_), x));
    if (const std::optional<ScaledNormal> form = part.distribution->scaled_normal()) {
      const auto given = [&, mean = value_at(form->mean, 0),
                          sd = value_at(form->sd, 0)](double variance) {
        return pdf(math::normal(mean, sd * std::sqrt(variance)), x);
      };
      own = given(1);
      if (form->variance_factor) {
        const Function weight(guarded_log_density(*form->variance_factor, x_));
        own = integral([&](double v) { return given(v) * std::exp(weight(v)); }, {1e-6, infinity});
      }
    }
    total += value_at(part.weight, 0) * own;
  }
  EXPECT_NEAR(total, density(x), 1e-8);
}

TEST_P(Discrete, SumsToOneWithMatchingTails) {
  double mass = 0;
  for (int count = 0; count < 80; ++count) {
    const double k = count;
    mass += density(k);
    if (GetParam().density != nullptr && density(k) > 0) {
      EXPECT_NEAR(density(k), GetParam().density(k), 1e-12);
    }
    if (count < 9 && GetParam().name != std::string("nearly_poisson")) {
      EXPECT_NEAR(std::exp(value_at(distribution_->log_cdf(x_), k + 0.5)), mass, 1e-11);
      EXPECT_NEAR(std::exp(value_at(distribution_->log_survival(x_), k)), 1 - mass, 1e-11);
    }
  }
  EXPECT_NEAR(mass, 1, 1e-11);
}

TEST_P(Discrete, GradientsMatchFiniteDifferences) {
  const Function function(guarded_log_density(*distribution_, graph_.constant(1)));
  for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
    expect_true_gradient(function.bind(width, set), {0, first, second});
  });
}

INSTANTIATE_TEST_SUITE_P(All, Continuous, testing::ValuesIn(continuous_cases()));
INSTANTIATE_TEST_SUITE_P(All, Discrete, testing::ValuesIn(discrete_cases()));

TEST(Truncation, HoldsFiftyStandardDeviationsOut) {
  Graph graph;
  const Expr x = graph.leaf(Op::parameter, 0);
  const DistributionPtr tail =
      truncated(normal(x.constant(0), x.constant(1)), {x.constant(50), x.constant(60)});
  const Function log_density(total(tail->log_density(x)));
  EXPECT_NEAR(math::quadrature::tanh_sinh<double>().integrate(
                  [&](double t) { return std::exp(log_density(t)); }, 50, 60),
              1, 1e-9);
}

TEST(Mixture, SurvivesAResidualOfAMillionStandardDeviations) {
  Graph graph;
  const Expr x = graph.leaf(Op::parameter, 0);
  const DistributionPtr noise = outliers(normal(x.constant(0), x.constant(1)),
                                         cauchy(x.constant(0), x.constant(1)), x.constant(0.1));
  for (const double residual : {1e6, 1e12}) {
    EXPECT_NEAR(Function(total(noise->log_density(x)))(residual),
                std::log(0.1 * pdf(math::cauchy(), residual)), 1e-12);
    EXPECT_EQ(value_at(noise->outlier_probability(x), residual), 1);
  }
}

}  // namespace
}  // namespace inlier::test
