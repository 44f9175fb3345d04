// Evidences against closed forms.
#include <numbers>

#include "analysis/summariser.hpp"
#include "helpers.hpp"
#include "known_evidences.hpp"

namespace inlier::test {
namespace {

using std::numbers::pi;

double log_normal(double x, double variance) {
  return -0.5 * (x * x / variance + std::log(2 * pi * variance));
}
double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

Fit nested(const std::string& table, const std::string& model, Options options = {}) {
  options.sampler = Sampler::nested;
  return fit(table_of(table), Model(model), options);
}

Fit nested(const KnownEvidence& known, Options options = {}) {
  options.sampler = Sampler::nested;
  return sample(known.likelihood, known.priors, options);
}

using Known = testing::TestWithParam<std::string>;

TEST_P(Known, EvidenceIsWithinItsError) {
  const KnownEvidence known = known_evidence(GetParam());
  for (const std::uint64_t seed : {1, 2}) {
    expect_evidence(nested(known, {.seed = seed}), known.log_z);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Known,
                         testing::Values("gaussian_2", "gaussian_10", "shells", "eggbox",
                                         "spike_and_slab", "plateau"));

SLOW_TEST(Evidence, TheStatedErrorMatchesTheScatter) {
  std::vector<double> scores;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    const Evidence found =
        evidence_of(nested("y\n1\n", "m ~ normal(0, 10); y ~ normal(m, 1)", {.seed = seed}));
    scores.push_back((found.log_z - log_normal(1, 101)) / found.error);
  }
  EXPECT_NEAR(analysis::spread(scores).mean, 0, 0.35);
  EXPECT_THAT(analysis::spread(scores).sd, AllOf(testing::Gt(0.8), testing::Lt(1.25)));
}

TEST(Evidence, TheSummaryHasTheConjugateValues) {
  const Fit result = nested("y\n3\n", "m ~ normal(0, 1); twice = 2*m; y ~ normal(m, 0.5)",
                            {.evidence_error = 0.002});
  const Evidence found = evidence_of(result);
  EXPECT_LE(found.error, 0.002);
  expect_evidence(result, log_normal(3, 1.25));
  const double sd = std::sqrt(0.2);
  EXPECT_NEAR(found.information, -std::log(sd) + (0.2 + 2.4 * 2.4 - 1) / 2, 0.02);
  const Estimate& m = result.parameter("m");
  EXPECT_NEAR(m.mean, 2.4, 0.02);
  EXPECT_NEAR(m.q10, 2.4 - 1.2816 * sd, 0.03);
  EXPECT_NEAR(m.q90, 2.4 + 1.2816 * sd, 0.03);
  EXPECT_NEAR(m.map, 2.4, 1e-3);
  EXPECT_NEAR(result.parameter("twice").max_likelihood, 6, 1e-3);
  EXPECT_THAT(result.summary(), AllOf(HasSubstr("max. likelihood"), HasSubstr("phantom samples"),
                                      HasSubstr("It stopped because")));
}

TEST(Evidence, RequireRenormalisesThePrior) {
  const std::string model = "a ~ normal(0, 1); b ~ normal(0, 1); y ~ normal(a - b, 1); require ";
  // a − b has variance 2; given y = 1 it has mean and variance 2/3.
  const double expected = log_normal(1, 3) +
                          std::log(normal_cdf((2.0 / 3 - 1) / std::sqrt(2.0 / 3))) -
                          std::log(normal_cdf(-1 / std::numbers::sqrt2));
  expect_evidence(nested("y\n1\n", model + "a > b + 1"), expected);
  expect_evidence(nested("y\n1\n", model + "(a - b)^3 > 1"), expected);
  EXPECT_TRUE(nested("y\n1\n", model + "a > 2", {.evidence_error = 1}).evidence());
  EXPECT_THAT(error_of([&] { nested("y\n1\n", model + "a > 9"); }),
              HasSubstr("require keeps only 0"));
}

TEST(Evidence, ReachesFarIntoThePriorsTail) {
  const Fit result = nested("y\n40\n", "m ~ normal(0, 1); y ~ normal(m, 0.1)");
  expect_evidence(result, log_normal(40, 1.01));
  EXPECT_NEAR(evidence_of(result).nested_log_z, log_normal(40, 1.01),
              4 * evidence_of(result).nested_error);
}

TEST(Evidence, FindsThePeakFarOutInAHeavyTail) {
  // The midpoint rule in the prior's angle near its core, and in m beyond.
  const auto likelihood = [](double m) { return std::exp(log_normal(12 - m, 4)); };
  double z = 0;
  for (int i = 0; i < 10'000; ++i) {
    const double reach = std::atan(1 / 0.001);
    const double m = 1 + 30 * (i + 0.5) / 10'000;
    z += likelihood(0.001 * std::tan(reach * ((i + 0.5) / 5000 - 1))) * reach / 5000 / pi +
         likelihood(m) * 0.001 / (pi * (1e-6 + m * m)) * 30 / 10'000;
  }
  const std::string model = "m ~ cauchy(0, 0.001); y ~ normal(m, 2)";
  expect_evidence(nested("y\n12\n", model), std::log(z));
  EXPECT_GT(fit(table_of("y\n12\n"), Model(model)).parameter("m").median, 10);
}

TEST(Evidence, CountsThePriorThatRoundsToABound) {
  // B(10.01, 0.01)/B(0.01, 0.01); a third of this prior is within rounding of 1.
  const double exact =
      std::lgamma(10.01) - std::lgamma(10.02) + std::lgamma(0.02) - std::lgamma(0.01);
  expect_evidence(nested("k\n10\n", "p ~ beta(0.01, 0.01); k ~ binomial(10, p)"), exact);
  // (0.001/1.001)^0.001; half of this one is below the least double.
  expect_evidence(nested("k\n0\n", "r ~ gamma(0.001, 0.001); k ~ poisson(r)"),
                  0.001 * std::log(0.001 / 1.001));
}

TEST(Evidence, CountsThePriorThatTheDataRuleOut) {
  // The integral of w⁻² from 9.9 to 10, over the prior's width.
  expect_evidence(nested("y\n1\n9.9\n", "w ~ uniform(0, 10); y ~ uniform(0, w)"),
                  std::log((1 / 9.9 - 0.1) / 10));
}

TEST(Evidence, SpansAPriorOfFourHundredDecades) {
  // Over all s, ∫ normal(2; 0, s)/s ds = 1/4.
  expect_evidence(nested("y\n2\n", "s ~ log_uniform(1e-200, 1e200); y ~ normal(0, s)"),
                  std::log(0.25 / (400 * std::numbers::ln10)));
}

TEST(Evidence, FindsAPeakThatStandsOnAPlateau) {
  // One row lies under the bump. Only the search, which tries the data's own values, meets it.
  const Fit result =
      nested("x,y\n5,1\n",
             "c ~ uniform(-1e8, 1e8); y ~ normal(where(abs(x - c) < 9, 1 - (x - c)^2/81, 0), 0.1)");
  // There log L = −(x − c)⁴/(2·8.1²), whose integral is 2·Γ(5/4)·(2·8.1²)^¼.
  const double width = 2 * std::tgamma(1.25) * std::pow(2 * 8.1 * 8.1, 0.25);
  EXPECT_NEAR(evidence_of(result).log_z, log_normal(0, 0.01) + std::log(width / 2e8), 0.03)
      << result.summary();
}

TEST(Evidence, IntegratesAHierarchy) {
  // The midpoint rule over tau, with each t integrated out.
  double z = 0;
  for (int i = 0; i < 2000; ++i) {
    const double variance = 1 + std::pow(3 * (i + 0.5) / 2000, 2);
    z += std::exp(log_normal(-1, variance) + log_normal(0.5, variance) + log_normal(2, variance)) /
         2000;
  }
  expect_evidence(nested("y\n-1\n0.5\n2\n",
                         "tau ~ uniform(0, 3); t[row] ~ normal(0, tau); y ~ normal(t[row], 1)"),
                  std::log(z));
}

TEST(Evidence, ListsSeparateModesWithTheirWeights) {
  const Fit result = nested("y\n4\n", "m ~ normal(0.25, 1); y ~ normal(m^2, 0.05)");
  ASSERT_EQ(result.modes().size(), 2);
  // The prior's densities at 2 and −2 are as e to 1.
  EXPECT_NEAR(result.modes()[0].weight, 1 / (1 + std::exp(-1)), 0.025);
  EXPECT_NEAR(result.modes()[1].means[0], -2, 0.01);
  EXPECT_EQ(nested(known_evidence("eggbox")).modes().size(), 18);
  EXPECT_EQ(nested(known_evidence("shells")).modes().size(), 2);
}

TEST(Evidence, ALooseTargetLeavesTheNestedRunsOwn) {
  const Fit result = nested("y\n1\n", "m ~ normal(0, 10); y ~ normal(m, 1)",
                            {.live_points = 1000, .evidence_error = 1});
  const Evidence found = evidence_of(result);
  EXPECT_EQ(found.importance_calls, 0);
  EXPECT_NEAR(found.log_z, log_normal(1, 101), 4 * found.error);
  EXPECT_NEAR(result.parameter("m").sd, 0.995, 0.07);
  EXPECT_TRUE(result.verdict().ok);
}

TEST(Evidence, BesideNutsItIsTheSameAndLeavesTheDrawsAlone) {
  const Fit both = fit(line_table(), line_model("global"), {.evidence = true});
  const Fit alone = fit(line_table(), line_model("global"), {.sampler = Sampler::nested});
  EXPECT_EQ(evidence_of(both).log_z, evidence_of(alone).log_z);
  EXPECT_EQ(both.parameter("alpha").mean,
            fit(line_table(), line_model("global")).parameter("alpha").mean);
}

TEST(Evidence, ThreadsChangeNothing) {
  const auto with = [](int threads) {
    return fit(gp_table(), gp_model("matern32"), {.threads = threads, .sampler = Sampler::nested});
  };
  const Fit one = with(1);
  const Fit two = with(2);
  EXPECT_EQ(evidence_of(one).log_z, evidence_of(two).log_z);
  EXPECT_THAT(one.draws("l"), testing::ElementsAreArray(two.draws("l")));
  EXPECT_EQ(one.observations()[0].curve_sd, two.observations()[0].curve_sd);
}

TEST(Evidence, AStarvedRunFailsTheVerdict) {
  const auto problems = [](Options options) {
    options.sampler = Sampler::nested;
    return fit(line_table(), line_model("global"), options).verdict().problems;
  };
  EXPECT_THAT(problems({.max_evaluations = 2000}), testing::Contains(HasSubstr("budget ran out")));
  EXPECT_THAT(problems({.live_points = 4}),
              testing::Contains(HasSubstr("live points are too few")));
}

TEST(Evidence, IsRefusedUnderAFlatPrior) {
  EXPECT_THAT(error_of([] { nested("y\n1\n", "m ~ flat(); y ~ normal(m, 1)"); }),
              AllOf(HasSubstr("line 1, column 1"), HasSubstr("that of 'm' is flat")));
}

class Function : public testing::Test {
 protected:
  // `wide` is written first but declared last, since its prior needs `top`.
  Model priors_{
      "wide ~ uniform(-top, top); top ~ normal(100, 0.001); rate ~ exponential(1); half = rate/2"};
  Likelihood likelihood_{[](std::span<const double> p) {
    return -0.5 * (p[0] - 3) * (p[0] - 3) + 4 * std::log(p[2]) - p[2];
  }};

  void expect_posterior(const Options& options) const {
    const Fit result = sample(likelihood_, priors_, options);
    EXPECT_TRUE(result.verdict().ok) << result.summary();
    EXPECT_NEAR(result.parameter("wide").mean, 3, 0.1);
    EXPECT_NEAR(result.parameter("half").mean, 1.25, 0.06);  // The rate is gamma(5, 2).
    EXPECT_NEAR(result.parameter("rate").map, 2, 1e-3);
  }
};

TEST_F(Function, BothSamplersTakeItWithOrWithoutAGradient) {
  expect_posterior({});
  expect_posterior({.sampler = Sampler::nested});
  int gradients = 0;
  likelihood_.with_gradient = [&](std::span<const double> p, std::span<double> gradient) {
    ++gradients;
    gradient[0] = 3 - p[0];
    gradient[2] = 4 / p[2] - 1;
    return likelihood_.log_likelihood(p);
  };
  expect_posterior({});
  EXPECT_GT(gradients, 1000);
}

TEST_F(Function, DifferencesFollowAPosteriorFarNarrowerThanThePrior) {
  const Likelihood narrow{[](std::span<const double> p) {
    return -2 * std::log(std::cosh(std::clamp(p[0] - 3, -300.0, 300.0))) - 1e-6 * p[0] * p[0];
  }};
  const Fit result = sample(narrow, Model("m ~ normal(0, 1e7)"));
  EXPECT_TRUE(result.verdict().ok);
  EXPECT_NEAR(result.parameter("m").sd, pi / std::sqrt(12), 0.08);
}

TEST_F(Function, MayTakeManyPointsAtOnce) {
  std::size_t most = 0;
  const auto one = likelihood_.log_likelihood;
  likelihood_ = {.of_batch = [&](std::span<const double> points, std::span<double> values) {
    most = std::max(most, values.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = one(points.subspan(3 * i, 3));
  }};
  expect_posterior({});
  EXPECT_EQ(most, 6);
  expect_posterior({.sampler = Sampler::nested});
  EXPECT_GT(most, 100);
  EXPECT_THAT(parameter_names(priors_), ElementsAre("wide", "top", "rate"));
}

TEST_F(Function, IsNeverCalledOutsideThePriors) {
  const Likelihood flat{[](std::span<const double> p) {
    if (std::hypot(p[0], p[1]) > 1 + 1e-12) throw std::logic_error("outside");
    return -2.0;
  }};
  const Fit result =
      sample(flat, Model("a ~ uniform(-1, 1); b ~ uniform(-1, 1); require a^2 + b^2 < 1"),
             {.sampler = Sampler::nested});
  EXPECT_NEAR(evidence_of(result).log_z, -2, 0.02);
  EXPECT_EQ(evidence_of(result).stopped, "plateau");
  EXPECT_NEAR(result.parameter("a").sd, 0.5, 0.02);
}

TEST_F(Function, MayBeInfiniteOnABoundButNowhereElse) {
  const Model unit("p ~ uniform(0, 1)");
  const Likelihood pole{[](std::span<const double> p) { return -0.5 * std::log1p(-p[0]); }};
  expect_evidence(sample(pole, unit, {.sampler = Sampler::nested}), std::numbers::ln2);
  const Likelihood broken{[](std::span<const double> p) { return p[0] > 0.5 ? HUGE_VAL : 0; }};
  EXPECT_THAT(error_of([&] { sample(broken, unit); }), HasSubstr("is infinite at"));
}

TEST_F(Function, ItsExceptionsPassThrough) {
  likelihood_ = {
      [](std::span<const double>) -> double { throw std::logic_error("mine"); }, {}, true};
  EXPECT_THROW(sample(likelihood_, priors_), std::logic_error);
  EXPECT_THAT(error_of([&] { sample({}, priors_); }), HasSubstr("no log_likelihood"));
}

TEST_F(Function, ItsFitIsSavedAndLoaded) {
  const Scratch scratch;
  const Fit result = sample(likelihood_, priors_, {.sampler = Sampler::nested});
  result.save(scratch / "fit");
  const Fit loaded = Fit::load(scratch / "fit");
  EXPECT_EQ(loaded.summary(), result.summary());
  EXPECT_THAT(error_of([&] { std::ignore = loaded.predict_fitted(); }), HasSubstr("no curve"));
}

}  // namespace
}  // namespace inlier::test
