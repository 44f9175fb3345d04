// What is reported beside the estimates: constraints, the goodness of fit and diagnostics.
#include <cmath>
#include <numbers>

#include "helpers.hpp"

namespace inlier::test {
namespace {

TEST(Constraints, NameTheEndsThatTheDataSet) {
  const auto get_constraint = [](const std::string& curve) {
    return fit(table_of("y\n0\n"),
               Model("a ~ log_uniform(1e-4, 1e4); y ~ normal(" + curve + ", 1)"))
        .parameter("a")
        .constraint;
  };
  EXPECT_EQ(get_constraint("log(a)"), Constraint::two_sided);
  EXPECT_EQ(get_constraint("a"), Constraint::upper_limit);
  EXPECT_EQ(get_constraint("1/a"), Constraint::lower_limit);
  EXPECT_EQ(get_constraint("1e-9*a"), Constraint::none);
}

TEST(Constraints, ALimitLeadsItsRowAndIsSaved) {
  const Fit found =
      fit(table_of("y\n0\n"), Model("a ~ log_uniform(1e-4, 1e4); y ~ normal(1/a, 1)"));
  EXPECT_TRUE(found.verdict().ok);
  EXPECT_THAT(found.summary(), testing::ContainsRegex("a +> [0-9]"));
  const Scratch scratch;
  found.save(scratch / "fit", nullptr, false);
  const Fit loaded = Fit::load(scratch / "fit");
  EXPECT_EQ(loaded.parameter("a").constraint, Constraint::lower_limit);
  ASSERT_THAT(get_codes(loaded.verdict()), testing::Contains("one_sided_parameter"));
  EXPECT_EQ(loaded.verdict().diagnostics.back().values, found.verdict().diagnostics.back().values);
  EXPECT_EQ(loaded.observations()[0].goodness_of_fit.rmse,
            found.observations()[0].goodness_of_fit.rmse);
}

// The residuals about the mean of 3 are -2, 0 and 2. On two degrees of freedom, p = exp(-χ²/2).
TEST(Goodness, MatchesItsClosedForm) {
  const Fit found =
      fit(table_of("y,e\n1,2\n3,2\n5,2\n"), Model("y ~ normal(m, e)"), {.ess = 20'000});
  const GoodnessOfFit& goodness = found.observations()[0].goodness_of_fit;
  EXPECT_NEAR(goodness.chi_square, 2, 0.01);
  EXPECT_EQ(goodness.degrees_of_freedom, 2);
  EXPECT_NEAR(goodness.p_value, std::exp(-1), 0.01);
  EXPECT_NEAR(goodness.rmse, std::sqrt(8.0 / 3), 0.01);
  EXPECT_NEAR(goodness.r_squared, 0, 0.01);
  EXPECT_TRUE(std::isnan(goodness.deviance));
  EXPECT_TRUE(std::isnan(fit(table_of("y\n1\n3\n5\n4\n"), Model("y ~ normal(m, s)"))
                             .observations()[0]
                             .goodness_of_fit.chi_square));
}

TEST(Goodness, OverdispersedCountsAreNotToBeTrusted) {
  const Fit found =
      fit(table_of("n\n0\n200\n0\n200\n"), Model("m ~ normal(100, 0.001); n ~ poisson(m)"));
  const GoodnessOfFit& goodness = found.observations()[0].goodness_of_fit;
  EXPECT_NEAR(goodness.chi_square, 400, 0.01);
  EXPECT_NEAR(goodness.deviance, 800 * std::numbers::ln2, 0.01);
  EXPECT_FALSE(found.verdict().ok);
  EXPECT_THAT(get_codes(found.verdict()), testing::Contains("poor_fit"));
}

TEST(Tempering, WidensANormalPosteriorByTheRootOfItsWeight) {
  const Table table = table_of("y\n1\n3\n5\n7\n");
  const Model model("m ~ vague(1000); y ~ tempered(normal(m, 2), 0.25)");
  EXPECT_NEAR(fit(table, model, {.ess = 4000}).parameter("m").sd, 2, 0.08);
  EXPECT_THAT(error_of([&] { fit(table, model, {.evidence = true}); }),
              HasSubstr("has no evidence"));
}

// The posterior is the half-normal prior times exp(-a/2), whose mean is φ(½)/Φ(-½) - ½.
TEST(Fallback, NestedSamplingTakesOverWhereNutsDiverges) {
  const Table table = table_of("y\n0\n");
  const Model model("a ~ normal(0, 1); y ~ normal(sqrt(a), 1)");
  const Fit found = fit(table, model);
  EXPECT_TRUE(found.verdict().ok) << found.summary();
  EXPECT_THAT(get_codes(found.verdict()), testing::Contains("nested_fallback"));
  EXPECT_NEAR(found.parameter("a").mean, 0.6411, 0.05);
  EXPECT_FALSE(found.evidence());
  EXPECT_FALSE(fit(table, model, {.sampler = Sampler::nuts}).verdict().ok);
  const Scratch scratch;
  found.save(scratch / "fit");
  EXPECT_EQ(Fit::load(scratch / "fit").sampler().name, "nested");
}

// In 2% of the draws the curve is a million, and in the others it is normal about 0.
TEST(Curve, IsNotDraggedByAFewWildDraws) {
  const Fit found = fit(table_of("x,y\n0,0\n1,\n"),
                        Model("a ~ normal(0, 1); y ~ normal(a + 1e6*x*max(a - 2, 0), 100)"));
  EXPECT_NEAR(found.observations()[0].curve[1], 0, 1);
  EXPECT_NEAR(found.predict(table_of("x\n1\n")).mean[0], 0, 1);
}

// The curve is log-normal, with a median of 1 and a mean of e².
TEST(Curve, IsTheMedianWhereItsDrawsHaveAHeavyTail) {
  const Fit found = fit(table_of("x,y\n0,1\n1,\n"),
                        Model("a ~ normal(0, 1); y ~ normal(exp(2*a*x), 1)"), {.ess = 4000});
  EXPECT_NEAR(found.observations()[0].curve[1], 1, 0.15);
  EXPECT_NEAR(found.observations()[0].curve_sd[1], std::sinh(2), 0.7);
  EXPECT_NEAR(found.predict(table_of("x\n1\n")).mean[0], 1, 0.15);
}

// The posterior of p is beta(0.5, 13), whose logit has its mode at p = 0.5/13.5.
TEST(Map, IsOnTheLogitScaleUnderAPriorThatIsInfiniteAtABound) {
  const Fit found =
      fit(table_of("k,y\n0,4\n"), Model("p ~ beta(0.5, 3); m ~ normal(0, 1); k ~ binomial(10, p); "
                                        "y ~ normal(m, 1)"));
  EXPECT_NEAR(found.parameter("p").map, 0.5 / 13.5, 1e-3);
  EXPECT_NEAR(found.parameter("m").map, 2, 1e-3);
}

}  // namespace
}  // namespace inlier::test
