// The default noise beside a Gaussian process, on series with a known truth.
#include <cmath>
#include <numeric>

#include "helpers.hpp"
#include "support/random.hpp"

namespace inlier::test {
namespace {

/// A Matérn-1/2 curve of amplitude 1 and length 100 at unit steps, with noise of 0.2.
struct Series {
  Series(std::size_t rows, std::uint64_t seed)
      : random(seed, sampling::Purpose::starts), bad(rows) {
    const Model model("y ~ gp(matern12(x, amplitude=1, length=100)) + normal(0, 0.2)");
    x.resize(rows);
    std::ranges::iota(x, 2457000);
    const Table made = simulate(model, Table().add("x", x), {.seed = seed}).table;
    y = column_in(made, "y");
    truth = column_in(made, "truth");
  }
  void spoil(std::size_t row, double by) {
    y[row] += by;
    bad[row] = true;
  }
  [[nodiscard]] Table table() const { return Table().add("x", x).add("y", y); }

  sampling::Random random;
  std::vector<double> x, y, truth;
  std::vector<bool> bad;
};

SLOW_TEST(RobustSeries, ProbabilitiesAreCalibratedAndBandsCover) {
  Series series(1500, 1);
  for (std::size_t row = 0; row < series.y.size(); ++row) {
    if (row % 150 >= 70 && row % 150 < 75) {
      series.spoil(row, 3 + 0.3 * series.random.normal());
    } else if (series.random.uniform() < 0.05) {
      series.spoil(row, 1.5 * series.random.normal() / series.random.normal());
    }
  }
  const Fit found = fit(series.table(), Model("y ~ gp(matern12(x))"), {.ess = 400});
  EXPECT_TRUE(found.verdict().ok);
  EXPECT_NEAR(found.parameter("noise.scatter").mean, 0.2, 0.025);
  const Prediction bands = found.predict_fitted();
  std::array<double, 2> expected{};
  std::array<double, 2> actual{};
  double covered = 0;
  for (std::size_t row = 0; row < series.y.size(); ++row) {
    const double probability = found.outlier_probability()[row];
    if (row % 150 == 72) {
      EXPECT_GT(probability, 0.95) << row;
    }
    expected.at(probability > 0.5 ? 1 : 0) += probability;
    actual.at(probability > 0.5 ? 1 : 0) += series.bad[row] ? 1 : 0;
    covered += bands.low[row] < series.truth[row] && series.truth[row] < bands.high[row] ? 1 : 0;
  }
  // The mild outliers are counted only through the fraction f, so their number k scatters by more
  // than a Poisson count: Var f = Var k / n² + f (1 − f) / n, by the law of total variance.
  const auto& fraction = found.parameter("noise.fraction");
  const double count_variance =
      std::pow(1500 * fraction.sd, 2) - 1500 * fraction.mean * (1 - fraction.mean);
  EXPECT_NEAR(actual[0], expected[0], 3 * std::sqrt(count_variance));
  EXPECT_NEAR(actual[1], expected[1], 6);
  EXPECT_NEAR(covered / 1500, 0.9, 0.04);
}

TEST(RobustSeries, PlaceholdersAndMissingRowsLeaveTheCurveAlone) {
  for (const std::string kernel : {"matern12", "rational_quadratic"}) {
    SCOPED_TRACE(kernel);
    Series series(50, 2);
    series.spoil(0, -9999);
    series.spoil(20, 1e30);
    series.y[30] = NAN;
    const Fit found = fit(series.table(), Model("y ~ gp(" + kernel + "(x))"), {.ess = 400});
    EXPECT_THAT(outlier_rows(found), ElementsAre(1, 21));
    const RowEstimates& rows = found.observations().front();
    for (const std::size_t row : {0, 20, 30}) {
      EXPECT_NEAR(rows.curve[row], series.truth[row], 3.5 * rows.curve_sd[row]);
      EXPECT_LT(rows.curve_sd[row], 0.3);
    }
  }
}

TEST(RobustSeries, ThreadsAndSavingChangeNothing) {
  Series series(40, 3);
  series.spoil(7, 4);
  const auto on = [&](int threads) {
    return fit(series.table(), Model("y ~ gp(matern32(x))"),
               {.threads = threads, .draws = 100, .evidence = true, .evidence_error = 0.1});
  };
  const Fit one = on(1);
  const Fit three = on(3);
  EXPECT_THAT(one.outlier_probability(), testing::ElementsAreArray(three.outlier_probability()));
  EXPECT_EQ(evidence_of(one).log_z, evidence_of(three).log_z);
  const Scratch scratch;
  one.save(scratch / "fit");
  const Fit loaded = Fit::load(scratch / "fit");
  EXPECT_EQ(evidence_of(loaded).error, evidence_of(one).error);
  const Table grid = Table().add("x", {2457007, 2457007.5, 2458000});
  EXPECT_EQ(loaded.predict(grid, {.threads = 3}).high, one.predict(grid, {.threads = 1}).high);
}

TEST(RobustSeries, NealsCurveComesBack) {
  const std::filesystem::path folder = in_project("../shared/data");
  if (!exists(folder / "robust")) GTEST_SKIP() << "the tables are not in " << folder;
  const Fit neal = fit(Table::read(folder / "robust/neal_train.csv"), Model("y ~ gp(matern32(x))"));
  const Prediction found = neal.predict(Table::read(folder / "robust/neal_test.csv"));
  double squares = 0;
  for (std::size_t i = 0; i < found.mean.size(); ++i) {
    const double x = found.inputs.column(0).numbers[i];
    squares +=
        std::pow(found.mean[i] - (0.3 + 0.4 * x + 0.5 * std::sin(2.7 * x) + 1.1 / (1 + x * x)), 2);
  }
  EXPECT_LT(std::sqrt(squares / static_cast<double>(found.mean.size())), 0.04);
  EXPECT_TRUE(neal.verdict().ok);
}

}  // namespace
}  // namespace inlier::test
