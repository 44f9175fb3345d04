// Jeffreys's prior and the straightened coordinates leave the posterior what quadrature says it is.
#include <cmath>
#include <numbers>

#include "fit/guide.hpp"
#include "helpers.hpp"
#include "rough/statistics.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

using rough::Array;
using std::numbers::pi;

Array array_of(const std::vector<double>& values) {
  return Array::Map(values.data(), std::ssize(values));
}

struct Moments {
  void add(double value, double weight) {
    sums += weight * Eigen::Array3d(1, value, value * value);
  }
  void expect_in(const Fit& fit, const std::string& name) const {
    const double mean = sums[1] / sums[0];
    const double sd = std::sqrt(sums[2] / sums[0] - mean * mean);
    EXPECT_TRUE(fit.verdict().ok) << fit.summary();
    EXPECT_NEAR(fit.parameter(name).mean, mean, 0.07 * sd);
    EXPECT_NEAR(fit.parameter(name).sd, sd, 0.07 * sd);
  }

  Eigen::Array3d sums = Eigen::Array3d::Zero();
};

model::Straightening straightening_of(const Table& table, const Model& model) {
  const model::Problem problem(model.syntax(), table);
  return fitting::Guide::of(problem, 1, Workers())->straightening;
}

TEST(Jeffreys, AgreesWithQuadratureHoweverTheCurveIsWritten) {
  const Simulated rows(1, 12, 6, [](double x) { return 6 * std::exp(-x / 2); });
  const Array x = array_of(rows.x);
  Moments rate;
  for (int i = 0; i < 600; ++i) {
    const double k = 0.01 + 0.01 * i;
    const Array g = (-k * x).exp();
    const double volume =
        std::sqrt(g.square().sum() * (x * g).square().sum() - std::pow((x * g * g).sum(), 2));
    for (int j = 0; j < 800; ++j) {
      rate.add(
          k, 0.05 * j * volume * std::exp(-0.5 * (array_of(rows.y) - 0.05 * j * g).square().sum()));
    }
  }
  for (const std::string prior : {"k ~ jeffreys(0.01, 6)", "tau ~ jeffreys(1/6, 100); k = 1/tau"}) {
    rate.expect_in(
        fit(rows.table(), Model(prior + "; a ~ jeffreys(low=0); y ~ normal(a*exp(-k*x), 1)"),
            {.ess = 4000}),
        "k");
  }
  EXPECT_THAT(error_of([&] { fit(rows.table(), Model("s ~ jeffreys(0, 1); y ~ normal(x, s)")); }),
              HasSubstr("'s' is in none"));
  EXPECT_THAT(error_of([&] { fit(rows.table(), Model("a ~ 2*jeffreys(); y ~ normal(a*x, 1)")); }),
              HasSubstr("whole prior"));
}

TEST(Straightening, AnchorsKeepThePosteriorOfAThinCurvedRidge) {
  const Simulated rows(2, 30, 10, [](double x) { return 1500 * std::exp(-x / 60) + 5; });
  const Model model(
      "a ~ flat(); b ~ flat(); k ~ uniform(0.005, 0.05); y ~ normal(a*exp(-k*x) + b, 1)");
  ASSERT_EQ(straightening_of(rows.table(), model).anchors.size(), 2);
  const Array y = array_of(rows.y) - array_of(rows.y).mean();
  Moments rate;
  for (int i = 0; i <= 4500; ++i) {
    const double k = 0.005 + 1e-5 * i;
    Array g = (-k * array_of(rows.x)).exp();
    g -= g.mean();
    const double squares = y.square().sum() - std::pow((g * y).sum(), 2) / g.square().sum();
    rate.add(k, std::exp(-0.5 * squares) / std::sqrt(g.square().sum()));
  }
  rate.expect_in(fit(rows.table(), model, {.ess = 4000}), "k");
}

TEST(Straightening, AliasesGetTheirWeights) {
  Simulated rows(3, 30, 1, [](double /*x*/) { return 0; });
  for (std::size_t i = 0; i < 30; ++i) {
    rows.x[i] = static_cast<double>(i) + 0.005 * rows.x[i];
    rows.y[i] += 4 * std::sin(2 * pi * rows.x[i] / 0.7 + 1);
  }
  const Model model(
      "a ~ truncated(flat(), low=0); p ~ log_uniform(0.55, 3); f ~ uniform(-pi, pi)\n"
      "y ~ normal(a*sin(2*pi*x/p + f), 1)");
  ASSERT_EQ(straightening_of(rows.table(), model).powers.size(), 1);
  Moments period;
  for (int i = 0; i < 3000; ++i) {
    const double p = 0.55 * std::pow(3 / 0.55, i / 3000.0);
    for (int j = 0; j < 100; ++j) {
      const Array g = (2 * pi * array_of(rows.x) / p + 2 * pi * j / 100).sin();
      const double z = (g * array_of(rows.y)).sum() / std::sqrt(g.square().sum());
      period.add(p, z > 0 ? std::exp(0.5 * z * z - 150) / std::sqrt(g.square().sum()) : 0);
    }
  }
  period.expect_in(fit(rows.table(), model, {.ess = 4000}), "p");
}

TEST(RoundingStep, IsFoundInAnyUnitAndOnlyWhereThereIsOne) {
  const Array values{{12.31, 0.07, 45.5, 3.12, 8.88, 20.01, 31.4, 9.93}};
  EXPECT_NEAR(rough::rounding_step(values), 0.01, 1e-9);
  EXPECT_NEAR(rough::rounding_step(1e-15 * values + 3e-13) / 1e-17, 1, 1e-6);
  EXPECT_EQ(rough::rounding_step(Array{{5, 5, 5, 10, 5, 0, 5, 7.123456}}), 5);
  EXPECT_LT(rough::rounding_step(values.sqrt()), 1e-6);
}

}  // namespace
}  // namespace inlier::test
