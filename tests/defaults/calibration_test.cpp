// The default line's intervals cover the truth, on tables that its own model did not make.
#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "helpers.hpp"

namespace inlier::test {
namespace {

constexpr int calibration_rows = 60;

/// Simulates columns in turn. Each may read those before it, and `i`, which counts the rows.
class Columns {
 public:
  explicit Columns(std::uint64_t seed) : seed_(10 * seed) {}

  std::vector<double> draw(const std::string& name, const std::string& distribution) {
    const Simulation made = simulate(Model(name + " ~ " + distribution), table_, {.seed = seed_++});
    table_.add(name, column_in(made.table, name));
    return column_in(table_, name);
  }

 private:
  std::uint64_t seed_;
  Table table_ = grid_of({std::format("i=1:{0}:{0}", calibration_rows)});
};

// Of 40 tables, a 90% interval misses more than 10 once in 700 tries.
void expect_calibrated(const std::function<Table(Columns&)>& make, double truth,
                       std::size_t bad_rows, double most_flagged = 0.005) {
  int missed = 0;
  double pulls = 0;
  std::size_t falsely_flagged = 0;
  constexpr int tables = 40;
  for (std::uint64_t seed = 0; seed < tables; ++seed) {
    Columns columns(seed);
    const Fit found = fit(make(columns), {.ess = 400});
    const Estimate& slope = found.parameter("slope");
    missed += slope.low > truth || slope.high < truth ? 1 : 0;
    pulls += (slope.mean - truth) / slope.sd;
    falsely_flagged += static_cast<std::size_t>(std::ranges::count_if(
        outlier_rows(found), [&](std::size_t row) { return row > bad_rows; }));
  }
  EXPECT_LE(missed, 10);
  EXPECT_LT(std::abs(pulls), 3.5 * std::sqrt(tables));
  EXPECT_LT(falsely_flagged, most_flagged * calibration_rows * tables);
}

SLOW_TEST(Calibration, OfOutliersWithMissingValueCodes) {
  expect_calibrated(
      [](Columns& columns) {
        const std::vector<double> x = columns.draw("x", "uniform(0, 10)");
        columns.draw("off", "uniform(20, 40)");
        std::vector<double> y = columns.draw("y", "normal(2*x + 5 + (i <= 12)*cos(pi*i)*off, 1)");
        y[0] = -9999;
        return Table().add("x", x).add("y", y);
      },
      2, 12);
}

SLOW_TEST(Calibration, OfAFarCluster) {
  expect_calibrated(
      [](Columns& columns) {
        std::vector<double> x = columns.draw("x", "uniform(0, 10)");
        const std::vector<double> y = columns.draw("y", "normal(2*x + 5, 1)");
        std::ranges::copy_n(columns.draw("far", "normal(30, 1)").begin(), 9, x.begin());
        return Table().add("x", x).add("y", y);
      },
      2, 9);
}

SLOW_TEST(Calibration, OfNoiseThatGrows) {
  expect_calibrated(
      [](Columns& columns) {
        const std::vector<double> x = columns.draw("x", "uniform(0, 10)");
        return Table().add("x", x).add("y", columns.draw("y", "normal(30*x + 2, 3*x + 0.2)"));
      },
      30, 0);
}

void expect_calibrated_with_errors_in_x(const std::string& population, double xerr, double yerr,
                                        double most_flagged) {
  expect_calibrated(
      [&](Columns& columns) {
        columns.draw("u", population);
        const std::vector<double> x = columns.draw("x", std::format("normal(u, {})", xerr));
        const std::vector<double> y = columns.draw("y", std::format("normal(2*u + 5, {})", yerr));
        return Table()
            .add("x", x)
            .add("y", y)
            .add("xerr", std::vector(calibration_rows, xerr))
            .add("yerr", std::vector(calibration_rows, yerr));
      },
      2, 0, most_flagged);
}

SLOW_TEST(Calibration, OfErrorsInX) {
  expect_calibrated_with_errors_in_x("uniform(0, 10)", 1.44, 1, 0.005);
}

// Matching two moments misses the skew of a true x, so here 0.6% of the rows are flagged.
SLOW_TEST(Calibration, OfErrorsInASkewedX) {
  expect_calibrated_with_errors_in_x("log_normal(0, 1)", 1, 0.5, 0.012);
}

SLOW_TEST(Calibration, OfLimits) {
  expect_calibrated(
      [](Columns& columns) {
        const std::vector<double> x = columns.draw("x", "uniform(0, 10)");
        const std::vector<double> y = columns.draw("y", "normal(2*x + 5, 1)");
        std::string text = "x,y\n";
        for (const auto [at, value] : std::views::zip(x, y)) {
          text += value < 11 ? std::format("{},<11\n", at) : std::format("{},{}\n", at, value);
        }
        return table_of(text);
      },
      2, 0);
}

}  // namespace
}  // namespace inlier::test
