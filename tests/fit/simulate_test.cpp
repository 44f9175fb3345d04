// Simulated tables against the distributions that they are meant to have.
#include <cmath>
#include <numbers>
#include <sstream>

#include "helpers.hpp"
#include "rough/statistics.hpp"

namespace inlier::test {
namespace {

rough::Array array_in(const Simulation& made, const std::string& name) {
  const std::vector<double>& values = column_in(made.table, name);
  return rough::Array::Map(values.data(), std::ssize(values));
}

double true_value(const Simulation& made, const std::string& name) {
  return std::map<std::string, double>(std::from_range, made.parameters).at(name);
}

TEST(Simulate, EachRowFollowsTheComponentThatItIsMarkedWith) {
  const Simulation made = simulate(Model("y ~ outliers(normal(a*x, 0.5), uniform(40, 60), 0.2*x)"),
                                   grid_of({"x=0:2:20001"}), {.values = {{"a", 3}}});
  const rough::Array bad = array_in(made, "outlier");
  const rough::Array y = array_in(made, "y");
  EXPECT_LT((array_in(made, "truth") - 3 * array_in(made, "x")).abs().maxCoeff(), 1e-12);
  EXPECT_TRUE(((y > 40) == (bad == 1)).all());
  EXPECT_NEAR(bad.head(10000).mean(), 0.1, 0.012);
  EXPECT_NEAR(bad.tail(10000).mean(), 0.3, 0.018);
  EXPECT_NEAR((bad * y).sum() / bad.sum(), 50, 0.4);
  EXPECT_NEAR(((1 - bad) * (y - array_in(made, "truth")).square()).sum() / (1 - bad).sum(), 0.25,
              0.012);
}

TEST(Simulate, CountsAndLogarithmsComeOutOnTheirOwnScales) {
  const Simulation made = simulate(Model("k ~ binomial(n, 0.3); log10(mass) ~ normal(2, 0.1)"),
                                   grid_of({"i=1:9000:9000", "n=10"}));
  const rough::Array k = array_in(made, "k");
  EXPECT_TRUE((k == k.round()).all());
  EXPECT_NEAR(k.mean(), 3, 0.06);
  EXPECT_NEAR((k - 3).square().mean(), 2.1, 0.12);
  EXPECT_NEAR(array_in(made, "mass").log10().mean(), 2, 0.005);
  EXPECT_EQ(array_in(made, "mass.truth")[0], 2);
}

TEST(Simulate, PriorsAreDrawnGivenWhatIsSet) {
  const Model model(
      "s ~ half_normal(1); m[g] ~ normal(5, s); u ~ uniform(0, 1); v ~ uniform(0, 1); require u < "
      "v\n"
      "twice = 2*u; y ~ normal(m[g] + u + v, 1)");
  rough::Array members(400);
  rough::Array lesser(400);
  for (Eigen::Index i = 0; i < members.size(); ++i) {
    const Simulation made =
        simulate(model, table_of("g\na\nb\n"),
                 {.values = {{"s", 30}, {"m[b]", 7}}, .seed = static_cast<std::uint64_t>(i)});
    EXPECT_EQ(true_value(made, "m[b]"), 7);
    members[i] = true_value(made, "m[a]");
    lesser[i] = true_value(made, "twice") / 2;
  }
  EXPECT_NEAR(std::sqrt((members - 5).square().mean()), 30, 4);
  EXPECT_NEAR(lesser.mean(), 1.0 / 3, 0.045);
}

TEST(Simulate, AProcessHasItsKernelWithinAGroupAndNothingAcross) {
  const Simulation made =
      simulate(Model("y ~ gp(matern12(t, amplitude=2, length=1), by=g) + normal(0, 0.1)"),
               grid_of({"g=1:2:2", "t=0:10000:10001"}));
  const rough::Array f = array_in(made, "truth");
  EXPECT_NEAR(f.square().mean(), 4, 0.2);
  EXPECT_NEAR((f.head(20000) * f.tail(20001).head(20000)).mean(), 4 / std::numbers::e, 0.17);
  EXPECT_NEAR((f.head(10001) * f.tail(10001)).mean(), 0, 0.2);
}

TEST(Simulate, AFitGivesOneOfItsDraws) {
  const Fit result = fit(line_table(), line_model("global"));
  const Simulation made = simulate(result, {}, {.values = {{"frac", 0}}});
  EXPECT_THAT(std::vector(std::from_range, result.draws("alpha")),
              testing::Contains(true_value(made, "alpha")));
  EXPECT_EQ(made.table.rows(), 20);
  EXPECT_EQ(array_in(made, "outlier").sum(), 0);
  EXPECT_EQ(simulate(result, grid_of({"x=0:1:7", "yerr=2"})).table.rows(), 7);
  EXPECT_THAT(error_of([&] { simulate(result, grid_of({"x=1"})); }),
              HasSubstr("--grid yerr=VALUE"));
}

TEST(Simulate, ASeedSettlesTheTable) {
  const auto text = [](std::uint64_t seed, int threads) {
    std::ostringstream out;
    simulate(Model("a ~ normal(0, 1); y ~ a*x"),
             grid_of({"x=0:1:50000", "yerr=0.1"}).where("x > 0.5"),
             {.seed = seed, .threads = threads})
        .write_csv(out);
    return out.str();
  };
  EXPECT_THAT(text(1, 1), testing::StartsWith("x,yerr,y,truth,outlier\n0.5"));
  EXPECT_TRUE(text(1, 1) == text(1, 3));
  EXPECT_FALSE(text(1, 1) == text(2, 1));
}

TEST(Simulate, SaysWhatItLacks) {
  const auto complaint = [](const std::string& model, std::map<std::string, double> values = {}) {
    return error_of([&] { simulate(Model(model), grid_of({"x=1:2:5"}), {std::move(values)}); });
  };
  EXPECT_THAT(complaint("y ~ a*x + b", {{"a", 1}}),
              HasSubstr("no value to simulate with for b, noise.scatter"));
  EXPECT_THAT(complaint("y ~ normal(slope*x, 1)", {{"slop", 1}}),
              HasSubstr("Did you mean 'slope'?"));
  EXPECT_THAT(complaint("y ~ normal(x, s)", {{"s", -1}}), HasSubstr("the sd of normal is -1"));
  EXPECT_THAT(complaint("y ~ normal(a*x, 1); require a > 2", {{"a", 1}}),
              HasSubstr("require allows none"));
  EXPECT_THAT(complaint("y/x ~ normal(0, 1)"), HasSubstr("a left side is a column"));
  EXPECT_THAT(complaint("x ~ normal(0, 1); y ~ normal(x, 1)"), HasSubstr("itself to be simulated"));
  EXPECT_THAT(error_of([] { simulate(Model("y ~ normal(0, 1)"), {}); }), HasSubstr("--grid"));
}

}  // namespace
}  // namespace inlier::test
