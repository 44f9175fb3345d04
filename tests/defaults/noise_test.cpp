// The form of the default noise follows the data, and the errors hold under each.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

using Generator = std::function<double(double x, sampling::Random& random)>;

Table simulate_rows(std::uint64_t seed, const std::vector<double>& inputs, const Generator& draw) {
  sampling::Random random(seed, sampling::Purpose::bootstrap);
  std::vector<double> responses;
  for (const double x : inputs) responses.push_back(draw(x, random));
  return Table().add("x", inputs).add("y", responses);
}

std::vector<double> make_inputs(int count, double span, int replicate_count = 1) {
  std::vector<double> inputs;
  for (int i = 0; i < count * replicate_count; ++i)
    inputs.push_back(span * (i % count + 0.5) / count);
  return inputs;
}

double draw_count(double mean, sampling::Random& random) {
  int count = 0;
  for (double product = random.uniform(); product > std::exp(-mean); ++count)
    product *= random.uniform();
  return count;
}

void expect_covered(const Fit& found, const std::string& name, double truth) {
  EXPECT_TRUE(found.verdict().ok) << found.summary();
  EXPECT_NEAR(found.parameter(name).median, truth, 3.5 * found.parameter(name).sd)
      << found.summary();
}

std::vector<double> make_standards() {
  return {1, 3, 10, 30, 100, 300, 700, 1000, 1, 3, 10, 30, 100, 300, 700, 1000};
}

double draw_standard(double x, sampling::Random& random) {
  return 3 * x * (1 + 0.06 * random.normal());
}

// Weighted least squares gives the slope an error of 0.06·3/√10, or a little less.
TEST(NoiseForm, ProportionalNoiseIsNoOutlier) {
  const Fit found = fit(simulate_rows(1, make_standards(), draw_standard));
  expect_covered(found, "slope", 3);
  EXPECT_THAT(found.outliers(), testing::IsEmpty());
  EXPECT_NEAR(found.parameter("slope").sd, 0.07, 0.045);
}

TEST(NoiseForm, WeightsGiveWeightedLeastSquares) {
  const Table table = simulate_rows(2, make_inputs(30, 10), draw_standard);
  for (const auto& [law, power] : {std::pair{"1/x^2", 2}, {"1/X", 1}, {"1", 0}}) {
    double products = 0;
    double squares = 0;
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const double x = column_in(table, "x")[i];
      products += std::pow(x, 1 - power) * column_in(table, "y")[i];
      squares += std::pow(x, 2 - power);
    }
    const Fit found =
        fit(table, Model("y ~ a*x"), {.defaults = {.outliers = Outliers::none, .weights = law}});
    EXPECT_NEAR(found.parameter("a").map, products / squares, 1e-4) << law;
  }
  const auto get_error = [&](const Table& rows, const std::string& law) {
    return error_of([&] { fit(rows, {.defaults = {.weights = law}}); });
  };
  EXPECT_EQ(get_error(table, "1/y^2"), "no error");
  EXPECT_THAT(get_error(table, "1/z"), HasSubstr("must be 1/y, 1/y^2"));
  EXPECT_THAT(get_error(table_of("x,y\n1,2\n0,1\n2,4\n3,5\n"), "1/x"),
              HasSubstr("(row 2): x is 0"));
  EXPECT_THAT(get_error(table_of("x,y,dy\n1,2,1\n2,1,1\n3,4,1\n"), "1/y"),
              HasSubstr("--yerr none"));
}

TEST(NoiseForm, SmallCountsKeepTheirBackground) {
  const Table table =
      simulate_rows(3, make_inputs(200, 10), [](double x, sampling::Random& random) {
        return draw_count(12 * std::exp(-x / 0.8) + 0.3, random);
      });
  const Fit found = fit(table, Model("y ~ a*exp(-x/tau) + c"));
  EXPECT_THAT(found.model().text(), HasSubstr("negative_binomial("));
  expect_covered(found, "c", 0.3);
  EXPECT_NEAR(found.parameter("c").sd, std::sqrt(0.3 / 110), 0.02);
  EXPECT_THAT(found.outliers(), testing::IsEmpty());
}

TEST(NoiseForm, ZerosAndOnesAreTrials) {
  const Table table =
      simulate_rows(4, make_inputs(200, 10), [](double x, sampling::Random& random) {
        return random.uniform() < 1 / (1 + std::exp(5 - x)) ? 1 : 0;
      });
  const Fit found = fit(table, Model("y ~ logistic(a*x + b)"));
  EXPECT_THAT(found.model().text(), HasSubstr("bernoulli("));
  expect_covered(found, "a", 1);
  EXPECT_THAT(fit(table).outliers(), testing::IsEmpty());
}

TEST(NoiseForm, SaturatedValuesAreLimits) {
  const Table table = simulate_rows(5, make_inputs(50, 10), [](double x, sampling::Random& random) {
    return std::min(2 * x + random.normal(), 12.0);
  });
  const Fit found = fit(table);
  expect_covered(found, "slope", 2);
  EXPECT_THAT(get_codes(found.verdict()), testing::Contains("tied_values"));
  EXPECT_THAT(found.outliers(), testing::IsEmpty());
}

TEST(NoiseForm, DropoutsAreFlaggedAndDoNotBecomeTheCurve) {
  const Table table = simulate_rows(6, make_inputs(60, 10), [](double x, sampling::Random& random) {
    return random.uniform() < 0.3 ? 0 : (3 * x + 2) * (1 + 0.1 * random.normal());
  });
  const Fit found = fit(table);
  expect_covered(found, "slope", 3);
  for (std::size_t row = 10; row < table.rows(); ++row) {
    EXPECT_EQ(found.outlier_probability()[row] > 0.5, column_in(table, "y")[row] == 0) << row;
  }
}

// Six levels with offsets of 1 give the slope an error of 1/√48.6; independent rows would give
// 0.06.
TEST(NoiseForm, ReplicatesThatShareAnOffsetCountOnce) {
  const Table table =
      simulate_rows(7, make_inputs(6, 10, 5), [](double x, sampling::Random& random) {
        return 2 * x + std::numbers::sqrt2 * std::sin(40 * x) + 0.1 * random.normal();
      });
  const Fit found = fit(table);
  EXPECT_GT(found.parameter("slope").sd, 0.11);
  EXPECT_THAT(found.outliers(), testing::IsEmpty());
}

TEST(NoiseForm, ReplicatesThatAreAllFarOffAreOutliers) {
  for (const double bad : {-9999, 90}) {
    const Table table =
        simulate_rows(12, make_inputs(10, 10, 2), [&](double x, sampling::Random& random) {
          return (x == 4.5 ? bad : 2 * x) + 0.3 * random.normal();
        });
    const Fit found = fit(table);
    expect_covered(found, "slope", 2);
    EXPECT_LT(found.parameter("slope").sd, 0.1);
    EXPECT_GT(found.outlier_probability()[4], 0.99);
    EXPECT_GT(found.outlier_probability()[14], 0.99);
  }
}

// At a correlation of 0.8 the variance of the slope is nine times that for independent rows.
TEST(NoiseForm, CorrelatedResidualsWidenTheErrorsAtAnyLength) {
  for (const int row_count : {400, 8000}) {
    double state = 0;
    const Table table =
        simulate_rows(8, make_inputs(row_count, 10), [&](double x, sampling::Random& random) {
          state = 0.8 * state + 0.6 * random.normal();
          return 2 * x + state;
        });
    const Fit found = fit(table);
    const double expected = 3 * std::sqrt(12.0 / row_count) / 10;
    EXPECT_NEAR(found.parameter("slope").sd, expected, 0.35 * expected) << found.summary();
    EXPECT_THAT(fit(table, Model(found.model().text())).draws("slope"),
                testing::ElementsAreArray(found.draws("slope")));
  }
}

// Under AR(1) noise at 0.8 the slope scatters by 0.054, where independent rows would give 0.022.
// The groups share their inputs, so only their own series show it. The one factor that widens all
// errors is ruled by the intercepts here, and overstates the slope's.
TEST(NoiseForm, CorrelationWithinEachGroupWidensTheErrors) {
  double noise = 0;
  Table table = simulate_rows(3, make_inputs(40, 10, 6), [&](double x, sampling::Random& random) {
    noise = x < 0.25 ? random.normal() : 0.8 * noise + 0.6 * random.normal();
    return 2 * x + noise;
  });
  std::vector<double> groups(240);
  for (std::size_t row = 0; row < groups.size(); ++row)
    groups[row] = std::floor(static_cast<double>(row) / 40);
  table.add("g", groups);
  for (const std::string prior : {"", "c[g] ~ normal(mu, tau); "}) {
    const Fit found = fit(table, Model(prior + "y ~ c[g] + a*x"));
    expect_covered(found, "a", 2);
    EXPECT_GT(found.parameter("a").sd, 0.8 * 0.054);
    EXPECT_LT(found.parameter("a").sd, 2 * 0.054);
    EXPECT_THAT(found.model().text(), Not(HasSubstr("flat()")));
  }
}

TEST(NoiseForm, AGroupLabelMayBeMissingFromAnotherObservationsRows) {
  const Table table = table_of(
      "x,g,y,z\n1,a,1.1,\n2,a,1.9,\n3,a,3.2,\n4,a,3.9,\n1,b,6.1,\n2,b,6.8,\n3,b,8.1,\n4,b,9,\n"
      "1,,,2.1\n2,,,3.8\n3,,,6.2\n4,,,7.9\n");
  const Fit found = fit(table, Model("y ~ c[g] + a*x; z ~ 2*a*x"));
  EXPECT_NEAR(found.parameter("a").median, 1, 0.05);
}

// The intercept at the year 0 is hundreds of times the size of any member.
TEST(Hierarchy, TheDefaultPriorOfAMeanAllowsForAFarCovariate) {
  sampling::Random random(1, sampling::Purpose::bootstrap);
  std::vector<double> years;
  std::vector<double> values;
  for (int year = 1995; year <= 2005; ++year) {
    const double member = 0.5 * (year - 2000) + 0.3 * random.normal();
    for (int i = 0; i < 4; ++i) {
      years.push_back(year);
      values.push_back(member + 0.2 * random.normal());
    }
  }
  const Fit found = fit(Table().add("year", years).add("y", values),
                        Model("m[year] ~ normal(a + b*year, tau); y ~ m[year]"));
  EXPECT_NEAR(found.parameter("b").median, 0.5, 0.1);
  EXPECT_THAT(found.model().text(), HasSubstr("a ~ vague("));
}

TEST(NoiseForm, WholeNumbersRoundedToTensAreNotCounts) {
  const Table table =
      simulate_rows(1, make_inputs(200, 10), [](double x, sampling::Random& random) {
        return 10 * std::round((100 + 50 * x) * std::exp(0.3 * random.normal()));
      });
  EXPECT_THAT(fit(table, Model("y ~ a*x + b")).model().text(), Not(HasSubstr("binomial")));
}

TEST(NoiseForm, AMisfittedPeakIsKeptAndItsSpikesAreNot) {
  for (const double spike : {0, 60}) {
    const Table table =
        simulate_rows(9, make_inputs(100, 100), [&](double x, sampling::Random& random) {
          return 100 / (1 + std::pow((x - 50) / 4, 2)) + 0.3 * random.normal() +
                 (x == 10.5 || x == 80.5 ? spike : 0);
        });
    const std::string curve = "a*exp(-((x - m)/w)^2) + c";
    const Fit found = fit(table, Model("y ~ " + curve));
    const Fit least_squares =
        fit(table.where("row != 11 and row != 81"), Model("y ~ normal(" + curve + ", s)"));
    EXPECT_NEAR(found.parameter("a").median, least_squares.parameter("a").map, 5)
        << found.summary();
    EXPECT_GT(found.parameter("a").sd, 2 * least_squares.parameter("a").sd);
    EXPECT_THAT(get_codes(found.verdict()), testing::Contains("misfit"));
    EXPECT_EQ(outlier_rows(found),
              spike > 0 ? std::vector<std::size_t>({11, 81}) : std::vector<std::size_t>());
  }
}

TEST(NoiseForm, AnAssignmentFixesAParameterOfIt) {
  const Table table = Simulated(10, 30, 10, [](double x) { return x; }).table();
  const Fit found = fit(table, Model("noise.fraction = 0.05; y ~ a*x"));
  EXPECT_THAT(found.model().text(), Not(HasSubstr("noise2")));
  EXPECT_EQ(found.parameter("noise.fraction").sd, 0);
  EXPECT_THAT(fit(table, Model("noise.power ~ uniform(0, 1); y ~ a*x")).model().text(),
              HasSubstr("exp(noise.power*"));
}

TEST(NoiseForm, AFormulaWithoutAParameterIsRefused) {
  EXPECT_THAT(error_of([] { fit(table_of("t,v\n1,2\n2,4\n3,7\n"), Model("v ~ t")); }),
              HasSubstr("write v ~ a*t + b"));
}

TEST(Labellings, TheOneWithPositiveParametersIsReported) {
  const Table table =
      simulate_rows(11, make_inputs(20, 24), [](double t, sampling::Random& random) {
        return 30 * (std::exp(-0.12 * t) - std::exp(-0.9 * t)) + 0.3 * random.normal();
      });
  for (const std::string curve : {"a*(exp(-slow*x) - exp(-fast*x))",
                                  "fast/(v*(fast - slow))*(exp(-slow*x) - exp(-fast*x))"}) {
    const Fit found = fit(table, Model("y ~ " + curve));
    expect_covered(found, "slow", 0.12);
    EXPECT_LT(found.parameter("slow").sd, 0.02) << curve;
  }
}

// Of 60 tables, a 90% interval misses more than 14 once in 1,500 tries.
SLOW_TEST(NoiseForm, IntervalsCoverUnderProportionalNoise) {
  int miss_count = 0;
  std::size_t flagged_count = 0;
  for (std::uint64_t seed = 100; seed < 160; ++seed) {
    const Fit found = fit(simulate_rows(seed, make_standards(), draw_standard), {.ess = 400});
    miss_count += found.parameter("slope").low > 3 || found.parameter("slope").high < 3 ? 1 : 0;
    flagged_count += found.outliers().size();
  }
  EXPECT_LE(miss_count, 14);
  EXPECT_LT(flagged_count, 0.015 * 60 * 16);
}

}  // namespace
}  // namespace inlier::test
