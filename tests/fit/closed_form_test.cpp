// Each part of the language against a posterior that is known exactly.
#include <cmath>
#include <numbers>

#include "helpers.hpp"

namespace inlier::test {
namespace {

Fit sound_fit(const std::string& table, const std::string& model) {
  Fit result = fit(table_of(table), Model(model), {.ess = 5000});
  EXPECT_TRUE(result.verdict().ok) << result.summary();
  return result;
}

void expect_moments(const Fit& result, const std::string& name, double mean, double sd) {
  EXPECT_NEAR(result.parameter(name).mean, mean, 0.055 * sd) << name;
  EXPECT_NEAR(result.parameter(name).sd, sd, 0.055 * sd) << name;
}

/// A fit whose one observation says nothing about these statements.
Fit prior_alone(const std::string& statements) {
  return sound_fit("y,g\n0,A\n0,B\n", statements + "\nm ~ flat(); y ~ normal(m, 1)");
}

TEST(ClosedForm, ConjugateCounts) {
  const Fit result = sound_fit("k,n,hits,flag\n3,10,2,1\n5,20,7,0\n0,5,0,1\n",
                               "r ~ gamma(2, 1); p ~ beta(2, 3); q ~ uniform(0, 1); half = r/2\n"
                               "k ~ poisson(r); hits ~ binomial(n, p); flag ~ bernoulli(q)");
  expect_moments(result, "r", 10.0 / 4, std::sqrt(10.0) / 4);
  expect_moments(result, "half", 10.0 / 8, std::sqrt(10.0) / 8);
  expect_moments(result, "p", 11.0 / 40, std::sqrt(11.0 * 29 / 41) / 40);
  expect_moments(result, "q", 0.6, 0.2);
  EXPECT_NEAR(result.parameter("r").map, 9.0 / 4, 1e-3);
  EXPECT_NEAR(result.parameter("p").map, 10.0 / 38, 1e-4);
}

TEST(ClosedForm, AMissingValueSkipsARowOnlyWhereItIsNeeded) {
  const Fit result = sound_fit("u,v,unused\n1,NA,\n3,5,\n,,7\nNA,7,\n",
                               "m ~ flat(); u ~ normal(m, 1); v ~ m + 2*normal(0, 1)");
  expect_moments(result, "m", (1 + 3 + 12.0 / 4) / 2.5, 1 / std::sqrt(2.5));
  EXPECT_THAT(result.used(), ElementsAre(true, true, false, true));
  EXPECT_NEAR(result.observations()[1].residual[3], 7 - result.parameter("m").mean, 1e-12);
  EXPECT_TRUE(std::isnan(result.observations()[1].residual[0]));
  EXPECT_THAT(result.summary(), HasSubstr("3 of 4 rows used; 1 skipped"));
}

TEST(ClosedForm, VectorsByLabel) {
  const Fit result =
      sound_fit("y,site,plate\n1,B,10\n3,B,10\n7,A,2\n5,A,10\n9,,2\n",
                "c[site, plate] ~ flat(); y ~ normal(c[site, plate], 1)\n"
                "gap = c['A', 2] - c[\"B\", 10]; twice[plate, site] = 2*c[site, plate]");
  expect_moments(result, "c[A,2]", 7, 1);
  expect_moments(result, "c[B,10]", 2, std::sqrt(0.5));
  expect_moments(result, "gap", 5, std::sqrt(1.5));
  expect_moments(result, "twice[10,A]", 10, 2);
  EXPECT_EQ(result.parameters()[1].name, "c[A,10]");
  EXPECT_TRUE(std::isnan(result.observations()[0].curve[4]));
}

TEST(ClosedForm, RowParametersKeepTheirRowNumbers) {
  const Fit result = sound_fit("y,guess\n4,0\nNA,0\n8,2\n",
                               "t[row] ~ normal(guess, 1); y ~ normal(t[row], 1); last = t[3]");
  expect_moments(result, "t[1]", 2, std::sqrt(0.5));
  expect_moments(result, "last", 5, std::sqrt(0.5));
  EXPECT_THAT(error_of([&] { (void)result.parameter("t[2]"); }), HasSubstr("no parameter 't[2]'"));
}

TEST(ClosedForm, AnElementIgnoresItsSkippedRows) {
  const Fit result = sound_fit("g,top,y\nA,100,NA\nA,10,5\nB,10,3\n",
                               "a[g] ~ uniform(0, top); y ~ normal(a[g], 0.1); first = a['A']");
  expect_moments(result, "first", 5, 0.1);
}

TEST(ClosedForm, OneElementMayHaveItsOwnPrior) {
  const Fit result =
      prior_alone("o[g] ~ normal(1, 2); o['B'] ~ exponential(4); both = o['A'] + o['B']");
  expect_moments(result, "o[A]", 1, 2);
  expect_moments(result, "o[B]", 0.25, 0.25);
}

TEST(ClosedForm, RequireRestrictsTheJointPrior) {
  const Fit ordered =
      prior_alone("c ~ uniform(0, 1); a ~ uniform(0, 1); b ~ uniform(0, 1); require a < b < c");
  expect_moments(ordered, "a", 0.25, std::sqrt(3.0 / 80));
  expect_moments(ordered, "b", 0.5, std::sqrt(0.05));
  expect_moments(prior_alone("a ~ uniform(0, 2); b ~ uniform(0, 1); require a + b < 1"), "a",
                 1.0 / 3, std::sqrt(1.0 / 18));
  expect_moments(prior_alone("a ~ uniform(0, 1); b ~ uniform(0, 1); require a^2 + b^2 < 1"), "a",
                 4 / (3 * std::numbers::pi),
                 std::sqrt(0.25 - 16 / (9 * std::numbers::pi * std::numbers::pi)));
}

TEST(ClosedForm, RequireTakesANegation) {
  expect_moments(prior_alone("a ~ uniform(0, 4); require not a > 3"), "a", 1.5, std::sqrt(0.75));
}

TEST(ClosedForm, PriorsMayHoldOtherParameters) {
  expect_moments(prior_alone("a ~ uniform(0, 1); b ~ uniform(0, a); c = b"), "b", 0.25,
                 std::sqrt(7.0 / 144));
  // The bound moves with a, so a keeps its own prior only if the truncation is normalised.
  expect_moments(prior_alone("a ~ normal(0, 1); b ~ truncated(normal(a, 1), low=0); c = b"), "a", 0,
                 1);
  expect_moments(prior_alone("b ~ 3 - 2*exponential(1); c = b"), "b", 1, 2);
}

TEST(ClosedForm, NealsFunnel) {
  const Fit result = prior_alone("v ~ normal(0, 3); x[g] ~ normal(0, exp(v/2)); c = x['A']");
  expect_moments(result, "v", 0, 3);
}

TEST(ClosedForm, AWallAtThePeak) {
  // A Pareto distribution of index 8 from the largest value.
  const Fit result =
      sound_fit("y\n1\n2\n3\n4\n5\n1\n2\n3\n", "top ~ log_uniform(0.1, 1000); y ~ uniform(0, top)");
  EXPECT_NEAR(result.parameter("top").median, 5 * std::pow(2, 1.0 / 8), 0.04);
}

TEST(ClosedForm, KnownOutliersAndTextComparisons) {
  const Fit result = sound_fit("y,state,flag\n1,ok,0\n90,bad,0\n3,ok,NA\n70,ok,2\n50,ok,0\n",
                               "m ~ flat(); y ~ normal(m, 1); known_outliers(state != 'ok' or flag "
                               "> 0); known_outliers(row == 5)");
  expect_moments(result, "m", 2, std::sqrt(0.5));
  EXPECT_THAT(outlier_rows(result), ElementsAre(2, 4, 5));
}

TEST(ClosedForm, TheCurveIsAPosteriorMean) {
  const Fit result = sound_fit(
      "x,y,z\n1,0,0\n", "a ~ flat(); y ~ normal(a, 1); z ~ 2457000 + exp(a*x/2) + normal(0, 1e12)");
  const RowEstimates& rows = result.observations()[1];
  EXPECT_NEAR(rows.curve[0] - 2457000, std::exp(1.0 / 8), 0.03);
  EXPECT_NEAR(rows.curve_sd[0], std::sqrt(std::exp(0.5) - std::exp(0.25)), 0.05);
}

TEST(ClosedForm, ExtremeScalesNeedNoRescaling) {
  const Fit dates = sound_fit("x,y\n2457000,1e-15\n2457001,3e-15\n2457002,5e-15\n",
                              "a ~ uniform(-1, 1); b ~ flat(); y ~ normal(a*x + b, 1e-17)");
  expect_moments(dates, "a", 2e-15, 1e-17 / std::numbers::sqrt2);
  const Fit epoch =
      sound_fit("y\n2457000.12345\n", "t0 ~ uniform(2456000, 2458000); y ~ normal(t0, 0.00002)");
  expect_moments(epoch, "t0", 2457000.12345, 0.00002);
  EXPECT_THAT(epoch.summary(),
              testing::ContainsRegex("2457000.1234[45][0-9]  ±  0.0000(19|20|21) "));
}

}  // namespace
}  // namespace inlier::test
