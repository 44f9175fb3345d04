// Default priors where the data leave a parameter open, or allow components to be exchanged.
#include <cmath>
#include <numbers>
#include <regex>

#include "helpers.hpp"
#include "simulated.hpp"
#include "slow_test.hpp"

namespace inlier::test {
namespace {

constexpr const char* log_logistic = "y ~ c + (d - c)/(1 + (x/e)^b)";

// Twelve doses from 0.01 to 20.48.
Table simulate_dilutions(std::uint64_t seed, double ec50, double slope, double effect) {
  sampling::Random random(seed, sampling::Purpose::bootstrap);
  std::vector<double> doses;
  std::vector<double> responses;
  for (int i = 0; i < 12; ++i) {
    doses.push_back(std::ldexp(0.01, i));
    responses.push_back(1 - effect + effect / (1 + std::pow(doses.back() / ec50, slope)) +
                        0.04 * random.normal());
  }
  return Table().add("x", doses).add("y", responses);
}

std::pair<double, double> parse_prior_range(const std::string& model, const std::string& name) {
  std::smatch match;
  if (!std::regex_search(model, match, std::regex("\n" + name + R"( ~ \w+\(([^,]+), ([^)]+)\))")))
    throw Error("no range for " + name + " in " + model);
  return {std::stod(match[1]), std::stod(match[2])};
}

// Least squares would take the slope to infinity. Any midpoint between the two doses fits.
TEST(Plateau, AStepBetweenTwoDosesGivesALowerLimitOnTheSlope) {
  const Fit found = fit(simulate_dilutions(1, 0.45, 200, 0.9), Model(log_logistic));
  EXPECT_TRUE(found.verdict().ok) << found.summary();
  EXPECT_EQ(found.parameter("b").constraint, Constraint::lower_limit);
  EXPECT_EQ(found.parameter("e").constraint, Constraint::two_sided);
  EXPECT_GT(found.parameter("e").q10, 0.32);
  EXPECT_LT(found.parameter("e").q90, 0.64);
  EXPECT_NEAR(found.parameter("c").median, 0.1, 0.05);
}

// Without an effect, least squares ends anywhere. The midpoint may still be at any dose.
TEST(Plateau, RangesCoverTheDosesAndKeepThePositiveBranch) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const std::string model =
        fit(simulate_dilutions(seed, 1, 1, 0), Model(log_logistic), {.warmup = 20, .draws = 10})
            .model()
            .text();
    EXPECT_THAT(model, Not(HasSubstr("require")));
    const auto [min_slope, max_slope] = parse_prior_range(model, "b");
    EXPECT_GE(min_slope, 0) << model;
    EXPECT_LT(max_slope, 1e4) << model;
    const auto [min_midpoint, max_midpoint] = parse_prior_range(model, "e");
    EXPECT_LT(min_midpoint, 0.1) << model;
    EXPECT_GT(max_midpoint, 1) << model;
  }
}

// A power law is the limit of a midpoint at infinity, where the terms cancel to no digits.
TEST(Plateau, RangesDoNotFollowARidgeToInfinity) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Fit found = fit(simulate_dilutions(seed, 3000, 0.4, 3), Model(log_logistic),
                          {.warmup = 20, .draws = 10});
    EXPECT_LT(parse_prior_range(found.model().text(), "e").first, 1e4) << found.model().text();
  }
}

SLOW_TEST(Plateau, TheCurveIsSoundWhateverTheEffect) {
  std::uint64_t seed = 0;
  for (const double ec50 : {0.003, 0.5, 40.0}) {
    for (const double effect : {0.0, 0.1, 0.9}) {
      const Fit found = fit(simulate_dilutions(++seed, ec50, 2, effect), Model(log_logistic));
      EXPECT_TRUE(found.verdict().ok) << found.summary();
      EXPECT_NEAR(found.observations()[0].curve[6],
                  1 - effect + effect / (1 + std::pow(0.64 / ec50, 2)), 0.12);
    }
  }
}

// Before the onset the curve explodes, and so does Jeffreys's prior.
TEST(Plateau, ACurveThatExplodesDoesNotPassAsNoisy) {
  const std::vector<double> inputs = {1.1, 2, 3, 5, 7, 9, 11};
  sampling::Random random(1, sampling::Purpose::bootstrap);
  std::vector<double> responses;
  for (const double x : inputs)
    responses.push_back(20 * -std::expm1(0.6 * (1 - x)) * (1 + 0.08 * random.normal()));
  const Fit found = fit(Table().add("x", inputs).add("y", responses), Model(R"(
      a ~ jeffreys(0, 1e4); k ~ jeffreys(0.01, 1000); onset ~ jeffreys(-4, 7)
      noise.power ~ 1.1*beta(6, 1)
      y ~ a*(1 - exp(-k*(x - onset))))"));
  EXPECT_NEAR(found.observations()[0].curve[1], 20 * -std::expm1(-0.6), 2) << found.summary();
}

Table simulate_two_decays() {
  sampling::Random random(4, sampling::Purpose::bootstrap);
  const std::vector<double> times = {0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15};
  std::vector<double> values;
  for (const double time : times) {
    values.push_back((5 * std::exp(-1.2 * time) + 2 * std::exp(-0.25 * time)) *
                     (1 + 0.06 * random.normal()));
  }
  return Table().add("x", times).add("y", values);
}

TEST(Labellings, OverlappingComponentsDoNotSwap) {
  for (const char* formula :
       {"y ~ A*exp(-a*x) + B*exp(-b*x)", "log(y) ~ log(A*exp(-a*x) + B*exp(-b*x))"}) {
    const Fit found = fit(simulate_two_decays(), Model(formula));
    EXPECT_TRUE(found.verdict().ok) << found.summary();
    const auto [slow, fast] = std::minmax(
        {found.parameter("a"), found.parameter("b")},
        [](const Estimate& one, const Estimate& other) { return one.median < other.median; });
    EXPECT_LT(slow.q90, fast.q10) << found.summary();
    EXPECT_NEAR(slow.median, 0.25, 0.06);
  }
}

// Periods with aliases are sampled as frequencies, and the bound between them must follow.
TEST(Labellings, ARequireBetweenTwoPeriodsHolds) {
  const Simulated data(
      2, 160, 160,
      [](double x) {
        return 1.5 * std::sin(2 * std::numbers::pi * x / 44) +
               1.5 * std::cos(2 * std::numbers::pi * x / 27);
      },
      2.2);
  const Fit found = fit(data.table(), Model(R"(
      p ~ log_uniform(20, 70); q ~ log_uniform(20, 70); require p < q
      y ~ normal(a*sin(2*pi*x/p) + b*cos(2*pi*x/p) + c*sin(2*pi*x/q) + d*cos(2*pi*x/q), 2.2))"));
  EXPECT_NEAR(found.parameter("p").median, 27, 3);
  EXPECT_NEAR(found.parameter("q").median, 44, 6);
}

TEST(Labellings, TheElementsOfAVectorTurnPositiveTogether) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Table first = simulate_dilutions(seed, 0.2, 1.5, 0.9);
    const Table second = simulate_dilutions(seed + 10, 1, 1, 0.9);
    Table table;
    for (const char* name : {"x", "y"}) {
      std::vector<double> values = column_in(first, name);
      values.append_range(column_in(second, name));
      table.add(name, values);
    }
    std::vector<double> groups(24, 1);
    std::fill_n(groups.begin(), 12, 0);
    const Fit found = fit(table.add("g", groups), Model("y ~ c + (d - c)/(1 + (x/e[g])^b[g])"));
    EXPECT_NEAR(found.parameter("b[0]").median, 1.5, 0.7) << found.summary();
  }
}

}  // namespace
}  // namespace inlier::test
