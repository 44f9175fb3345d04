// When sampling stops, and what is said of a fit that went wrong.
#include <cmath>
#include <numbers>

#include "helpers.hpp"

namespace inlier::test {
namespace {

std::string problems(const Fit& result) {
  EXPECT_FALSE(result.verdict().ok);
  return testing::PrintToString(result.verdict().problems);
}

TEST(Stopping, GoesOnUntilTheTargetIsMet) {
  for (const std::optional<int> target : {std::optional<int>(), std::optional(6000)}) {
    const Fit result = fit(line_table(), line_model("global"), {.ess = target});
    EXPECT_THAT(outlier_rows(result), ElementsAre(2, 6, 19));
    for (const Estimate& estimate : result.parameters()) {
      EXPECT_GE(std::min(estimate.ess_bulk, estimate.ess_tail), target.value_or(1000));
      EXPECT_LT(estimate.r_hat, 1.01);
    }
  }
}

TEST(Stopping, FixedLengthsAreKept) {
  for (const int chains : {1, 2, 3, 9}) {
    const Fit result =
        fit(line_table(), line_model("plain"), {.chains = chains, .warmup = 137, .draws = 1501});
    EXPECT_EQ(result.draws("alpha").size(), 1501 * chains);
    EXPECT_EQ(result.sampler().warmup, 137);
    EXPECT_NEAR(result.parameter("alpha").mean, 0.23633, 0.003);
  }
}

TEST(Stopping, TheBudgetIsKept) {
  const Fit result = fit(line_table(), line_model("global"), {.max_evaluations = 2000});
  EXPECT_LT(result.sampler().evaluations, 2300);
  EXPECT_THAT(problems(result), HasSubstr("--max-evaluations"));
}

TEST(Stopping, OptionsAreChecked) {
  const auto error = [](const Options& options) {
    return error_of([&] { fit(line_table(), line_model("plain"), options); });
  };
  EXPECT_THAT(error({.chains = 0}), HasSubstr("chains is 0, but must be from 1"));
  EXPECT_THAT(error({.interval = 90}), HasSubstr("between 0 and 1"));
  EXPECT_THAT(error({.draws = 10, .ess = 10}), HasSubstr("only one"));
  EXPECT_THAT(error({.chains = 1000, .draws = 1'000'000}), HasSubstr("limit"));
}

TEST(Progress, ReportsEachStageAndCanInterruptIt) {
  std::vector<std::string> stages;
  Progress last_sampling;
  Options options{.progress = [&](const Progress& progress) {
    if (stages.empty() || stages.back() != progress.stage) stages.emplace_back(progress.stage);
    if (progress.stage == "sampling") last_sampling = progress;
  }};
  fit(line_table(), line_model("plain"), options);
  EXPECT_THAT(stages, ElementsAre("searching", "warming up", "sampling", "weighing rows"));
  EXPECT_EQ(last_sampling.fraction, 1);
  EXPECT_GT(last_sampling.step_size * last_sampling.acceptance, 0);
  for (const std::string& stage : stages) {
    std::atomic<bool> stop = false;
    options.interrupt = &stop;
    options.progress = [&](const Progress& progress) { stop = stop || progress.stage == stage; };
    EXPECT_THROW(fit(line_table(), line_model("plain"), options), Interrupted) << stage;
  }
}

TEST(Verdict, TooFewDraws) {
  EXPECT_THAT(problems(fit(line_table(), line_model("global"), {.draws = 20})),
              HasSubstr("--draws"));
}

TEST(Verdict, AnImproperPosterior) {
  const Model model("a ~ flat(); b ~ flat(); c ~ flat(); y ~ normal(a*x + b + c, yerr)");
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    EXPECT_THAT(problems(fit(line_table(), model, {.seed = seed, .max_evaluations = 500'000})),
                HasSubstr("flat priors"));
  }
}

TEST(Verdict, DivergencesThatSmallerStepsCannotCure) {
  const Fit result =
      fit(table_of("y\n0\n"), Model("a ~ normal(0, 1); y ~ normal(sqrt(a), 1)"), {.draws = 500});
  EXPECT_THAT(problems(result), HasSubstr("diverged"));
}

// Both roots fit alike. The posterior at each is normal to well within the tolerances, with equal
// widths, so their weights are the prior's: 1 to e^(-32/50).
TEST(Modes, SeparateSolutionsAreSampledInProportionAndListed) {
  const Fit result = fit(table_of("y\n3\n"),
                         Model("c ~ normal(0, 5); y ~ normal(2*c - c^2/4, 0.02)"), {.ess = 5000});
  EXPECT_TRUE(result.verdict().ok);
  ASSERT_EQ(result.modes().size(), 2);
  const double weight = 1 / (1 + std::exp(-0.64));
  EXPECT_NEAR(result.modes()[0].weight, weight, 0.025);
  EXPECT_NEAR(result.modes()[1].means[0], 6, 0.005);
  EXPECT_NEAR(result.modes()[1].sds[0], 0.02, 0.002);
  EXPECT_NEAR(result.parameter("c").mean, 6 - 4 * weight, 0.1);
  EXPECT_THAT(result.summary(),
              AllOf(HasSubstr("Separate solutions: 2"), HasSubstr("has the likeliest alone")));
}

// The roots are at a² = kπ, each with a weight of 1/a.
TEST(Modes, DozensOfPeaksAreWeighed) {
  const Fit result =
      fit(table_of("y\n0\n"), Model("a ~ uniform(1, 7); y ~ normal(sin(a^2), 0.05)"));
  double total = 0;
  for (int k = 1; k <= 15; ++k) total += 1 / std::sqrt(k * std::numbers::pi);
  EXPECT_EQ(result.modes().size(), 15);
  EXPECT_NEAR(result.parameter("a").mean, 15 / total, 0.2);
}

TEST(Modes, OneThatTheChainsCannotReachIsAProblem) {
  const Fit result = fit(
      table_of("y\n0\n"),
      Model("m ~ uniform(-90, 90); require m < -20 or m > 40; y ~ normal(m, where(m > 0, 2, 1))"),
      {.sampler = Sampler::nuts});
  EXPECT_THAT(problems(result), HasSubstr("in other solutions"));
  EXPECT_THAT(result.summary(), HasSubstr("2 separate solutions"));
}

TEST(Modes, EitherOfTwoDiscordantReplicatesMayBeTheOutlier) {
  for (const int groups : {10, 100, 200}) {
    std::string table = "g,y\nodd,1\nodd,9\nlopsided,-9\nlopsided,3\nlopsided,3.1\nlopsided,3\n";
    for (int row = 0; row < 3 * groups; ++row) {
      table += std::to_string(row / 3) + "," +
               std::to_string(5 * std::sin(row / 3) + 0.1 * (row % 3)) + "\n";
    }
    const Fit result = fit(
        table_of(table),
        Model("m[g] ~ normal(5, 20); y ~ m[g] + outliers(normal(0, 0.2), normal(0, 10), 0.05)"));
    EXPECT_TRUE(result.verdict().ok) << result.summary();
    EXPECT_NEAR(result.parameter("m[odd]").mean, 5, 0.5);
    EXPECT_NEAR(result.outlier_probability()[0], 0.52, 0.07);
    EXPECT_NEAR(result.parameter("m[lopsided]").mean, 3.03, 0.03);
  }
}

TEST(Verdict, ARelabellingIsOnlyANote) {
  const Fit result = fit(table_of("y\n4\n"), Model("a ~ normal(0, 3); y ~ normal(a^2, 0.1)"));
  EXPECT_TRUE(result.verdict().ok);
  EXPECT_EQ(result.modes().size(), 1);
  EXPECT_THAT(result.summary(), HasSubstr("very same fit"));
}

}  // namespace
}  // namespace inlier::test
