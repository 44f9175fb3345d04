// Orbits and angles, recovered from simulated tables.
#include <cmath>
#include <map>
#include <numbers>

#include "helpers.hpp"

namespace inlier::test {
namespace {

using Truths = std::map<std::string, double>;

void expect_covered(const Fit& result, const Truths& truths) {
  EXPECT_TRUE(result.verdict().ok) << result.summary();
  for (const auto& [name, value] : truths) {
    EXPECT_NEAR(result.parameter(name).mean, value, 3.5 * result.parameter(name).sd)
        << name << result.summary();
  }
}

// The times are uneven, as an observer's are.
Table nights(std::size_t count, double span) {
  std::vector<double> times(count);
  for (std::size_t i = 0; i < count; ++i) {
    times[i] =
        2459000 + span * std::fmod(std::pow(static_cast<double>(i), 1.5) * std::numbers::phi, 1);
  }
  return Table().add("t", times).add("err", std::vector(count, 1.0));
}

SLOW_TEST(Planets, AJointFitWithOutliersCoversItsTruth) {
  const Model model(
      "period ~ uniform(3, 4); t0 ~ uniform(2459001, 2459002)\n"
      "lc.flux ~ transit(lc.t, period, t0, radius, b=b, duration=duration, e=e, omega=omega)\n"
      "rv.v ~ gamma + kepler_rv(rv.t, period, t0, k, e, omega)");
  const Truths truths = {{"period", 3.4}, {"t0", 2459001.3},  {"radius", 0.09},
                         {"b", 0.4},      {"duration", 0.16}, {"e", 0.25},
                         {"omega", 1},    {"k", 12},          {"gamma", -30}};
  SimulateOptions options{truths};
  options.values.insert({{"noise.fraction", 0.03},
                         {"noise2.fraction", 0.1},
                         {"noise.width", 20},
                         {"noise2.width", 20}});
  const Table design = Table::stack(
      {{"lc", grid_of({"t=2459000:2459009:900", "err=0.0005"})}, {"rv", nights(50, 60)}});
  const Simulation made = simulate(model, design, options);
  const Fit result = fit(made.table, model, {.ess = 400});
  expect_covered(result, truths);
  EXPECT_LT(result.parameter("radius").sd, 0.005);
  EXPECT_GT(result.outliers().size(), 15);
  for (const Outlier& outlier : result.outliers()) {
    const std::size_t row = result.observations()[outlier.observation].first_row + outlier.row - 1;
    if (outlier.probability < 0.999) continue;
    EXPECT_EQ(column_in(made.table, outlier.observation == 0 ? "lc.outlier" : "rv.outlier")[row],
              1);
  }
}

SLOW_TEST(Planets, AnOrbitIsFoundWithNoHint) {
  const Model model("planet = kepler_rv(t); v ~ gamma + planet");
  const Truths truths = {{"planet.period", 17.3}, {"planet.k", 15},      {"planet.e", 0.6},
                         {"planet.omega", -2},    {"planet.phase", 0.5}, {"gamma", 4}};
  SimulateOptions options{truths};
  options.values["noise.fraction"] = 0.05;
  expect_covered(fit(simulate(model, nights(80, 400), options).table, model), truths);
}

SLOW_TEST(Planets, ATransitIsFoundWithNoHint) {
  const Model truth("flux ~ transit(t, 2.7, 6.1, 0.08, 8, 0.3, 0.4, 0.2) + robust(0.001)");
  const Table table =
      simulate(truth, grid_of({"t=0:12:1500"}), {.values = {{"noise.fraction", 0.02}}}).table;
  const Fit result = fit(table, Model("flux ~ transit(t)"), {.ess = 400});
  expect_covered(result, {{"transit.period", 2.7}, {"transit.t0", 6.1}, {"transit.radius", 0.08}});
  EXPECT_LT(result.parameter("transit.period").sd, 0.003);
}

SLOW_TEST(Planets, OneTransitOrNoneGivesNoPeriod) {
  const auto problems = [](const std::string& curve) {
    const Table table =
        simulate(Model("flux ~ normal(" + curve + ", 0.001)"), grid_of({"t=0:12:500"})).table;
    return check(table, Model("flux ~ transit(t)")).verdict.problems;
  };
  EXPECT_THAT(problems("transit(t, 30, 5, 0.1, 30, 0.3, 0.4, 0.2)"),
              testing::Contains(HasSubstr("only one transit")));
  EXPECT_THAT(problems("1"), testing::Contains(HasSubstr("No transit stands out")));
}

// Reported within its prior's turn, such an angle would have a mean near 0 and an error near π.
TEST(Angles, OneAtTheEndOfItsTurnHasATrueMeanAndError) {
  const Table table =
      simulate(Model("y ~ normal(sin(x + pi), 0.2)"), grid_of({"x=0:25:200"})).table;
  for (const Sampler sampler : {Sampler::nuts, Sampler::nested}) {
    const Fit result =
        fit(table, Model("phase ~ uniform(-pi, pi); y ~ normal(sin(x + phase), 0.2)"),
            {.sampler = sampler});
    EXPECT_EQ(result.modes().size(), 1);
    EXPECT_NEAR(std::abs(result.parameter("phase").mean), std::numbers::pi, 0.07);
    EXPECT_NEAR(result.parameter("phase").sd, 0.02, 0.002);
  }
}

TEST(Angles, APeriastronAtTheEndOfItsTurnTakesItsNamedExpressionsAlong) {
  const Table table =
      simulate(Model("v ~ normal(kepler_rv(t, 9, 1, 10, 0.4, pi), 1)"), grid_of({"t=0:30:60"}))
          .table;
  const Fit result =
      fit(table, Model("degrees = omega*180/pi; v ~ normal(kepler_rv(t, 9, 1, 10, e, omega), 1)"));
  EXPECT_NEAR(std::abs(result.parameter("degrees").mean), 180,
              3.5 * result.parameter("degrees").sd);
  EXPECT_LT(result.parameter("degrees").sd, 6);
  EXPECT_NEAR(result.parameter("omega").map, result.parameter("omega").mean, 0.05);
}

}  // namespace
}  // namespace inlier::test
