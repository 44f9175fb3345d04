// Values for every row and draw, against the formulas and the distributions that they follow.
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <numeric>

#include "helpers.hpp"

namespace inlier::test {
namespace {

std::span<const double> row_of(const RowsByDraw& all, std::size_t row) {
  return std::span(all.values).subspan(row * all.draws, all.draws);
}

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double sd_of(std::span<const double> values) {
  const double squares = std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
  return std::sqrt(squares / static_cast<double>(values.size()) - std::pow(mean_of(values), 2));
}

TEST(ByDraw, RowsKeepTheirPlacesAndFollowTheFormula) {
  const Fit found = fit(table_of("y,k\n1,0\n,0\n9,0\n1.5,0\n50,0\n"),
                        Model("m ~ normal(0, 3); known_outliers(row == 5)\n"
                              "y ~ m + outliers(normal(0, 1), normal(0, 10), 0.2)"));
  const RowsByDraw chances = found.by_draw(RowQuantity::outlier_probability);
  const RowsByDraw densities = found.by_draw(RowQuantity::log_likelihood);
  const std::span<const double> means = found.draws("m");
  ASSERT_EQ(chances.draws, means.size());
  for (std::size_t draw = 0; draw < means.size(); ++draw) {
    const double good = 0.8 * pdf(boost::math::normal(means[draw], 1), 1.5);
    const double bad = 0.2 * pdf(boost::math::normal(means[draw], 10), 1.5);
    ASSERT_NEAR(row_of(chances, 3)[draw], bad / (good + bad), 1e-12);
    ASSERT_NEAR(row_of(densities, 3)[draw], std::log(good + bad), 1e-12);
  }
  EXPECT_TRUE(std::isnan(row_of(chances, 1)[0]) && std::isnan(row_of(densities, 4)[0]));
  EXPECT_EQ(row_of(chances, 4)[0], 1);
  EXPECT_THAT(found.observed(), ElementsAre(1, testing::IsNan(), 9, 1.5, testing::IsNan()));
  EXPECT_THAT(error_of([&] { (void)found.observed(1); }), HasSubstr("no observation 1"));
}

TEST(ByDraw, ChancesBesideAProcessAverageToThoseOfTheFit) {
  const Fit found = fit(gp_table(), gp_model("outliers_matern32"));
  const RowsByDraw chances = found.by_draw(RowQuantity::outlier_probability);
  for (std::size_t row = 0; row < found.used().size(); ++row) {
    EXPECT_NEAR(mean_of(row_of(chances, row)), found.outlier_probability()[row], 0.08) << row;
  }
}

TEST(ByDraw, ReplicatedCountsHaveTheirDistribution) {
  const Fit found =
      fit(table_of("t,k\n0.3,0\n4,6\n900,700\n"),
          Model("u ~ normal(0, 1); k ~ negative_binomial(t, 2 + 0*u)"), {.draws = 2500});
  const RowsByDraw counts = found.by_draw(RowQuantity::replicate);
  for (const auto& [row, mean] : {std::pair(0, 0.3), std::pair(1, 4.0), std::pair(2, 900.0)}) {
    const boost::math::negative_binomial exact(2, 2 / (2 + mean));
    for (const double limit : {0.0, std::floor(mean), std::ceil(3 * mean)}) {
      const auto below = std::ranges::count_if(row_of(counts, static_cast<std::size_t>(row)),
                                               [&](double count) { return count <= limit; });
      EXPECT_NEAR(static_cast<double>(below) / 1e4, cdf(exact, limit), 0.02) << mean;
    }
  }
}

TEST(ByDraw, PriorsFarFromTheDataStillGiveData) {
  const Table table = table_of("y\n1\n2\n");
  const auto replicates = [&](const std::string& observation) {
    const Fit found = fit(table, Model("m ~ normal(0, 60); y ~ " + observation));
    return found.sample_prior().value_or(PriorSample());
  };
  for (const double side : {1.0, -1.0}) {
    const PriorSample prior =
        replicates(side > 0 ? "truncated(normal(m, 1), low=0)" : "truncated(normal(m, 1), high=3)");
    std::vector<double> scaled;
    for (std::size_t i = 0; i < prior.draws[0].size(); ++i) {
      const double limit = side > 0 ? 0 : 3;
      const double depth = side * (limit - prior.draws[0][i]);
      if (depth > 10) scaled.push_back(side * (prior.replicates[0].values[i] - limit) * depth);
    }
    EXPECT_NEAR(mean_of(scaled), 1, 0.17);  // The tail is exponential, at the rate of its depth.
  }
  EXPECT_TRUE(std::isfinite(mean_of(replicates("poisson(exp(m))").replicates[0].values)));
}

TEST(ByDraw, AProcessIsReplicatedGivenTheDataAndInThePriorWithout) {
  const Fit found =
      fit(gp_table(), Model("s ~ uniform(0.49, 0.51); twice = 2*s\n"
                            "y ~ gp(rbf(x, amplitude=1.2, length=0.2)) + normal(0, s)"));
  const RowsByDraw again = found.by_draw(RowQuantity::replicate);
  const PriorSample prior = found.sample_prior().value_or(PriorSample());
  ASSERT_EQ(prior.replicates.size(), 1);
  EXPECT_NEAR(mean_of(prior.draws[1]), 1, 0.002);
  const RowEstimates& rows = found.observations()[0];
  for (const std::size_t row : {0, 17, 24}) {
    EXPECT_NEAR(mean_of(row_of(again, row)), rows.curve[row], 0.05);
    EXPECT_NEAR(sd_of(row_of(again, row)), std::hypot(rows.curve_sd[row], 0.5), 0.04);
    EXPECT_NEAR(mean_of(row_of(prior.replicates[0], row)), 0, 0.17);
    EXPECT_NEAR(sd_of(row_of(prior.replicates[0], row)), 1.3, 0.12);
  }
  EXPECT_EQ(found.by_draw(RowQuantity::replicate, 0, {.threads = 1}).values, again.values);
  EXPECT_FALSE(fit(line_table(), Model("a ~ flat(); y ~ a*x")).sample_prior());
}

}  // namespace
}  // namespace inlier::test
