// With nothing but a formula, the truth comes back with honest errors.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

using std::exp;
using std::numbers::pi;

double line(double x) { return 2 * x + 5; }

void expect_near_truth(const Fit& fit, const std::string& name, double truth) {
  EXPECT_TRUE(fit.verdict().ok) << fit.summary();
  EXPECT_NEAR(fit.parameter(name).mean, truth, 4 * fit.parameter(name).sd) << fit.summary();
  EXPECT_LT(fit.parameter(name).sd, 0.2 * std::abs(truth)) << fit.summary();
}

TEST(Defaults, FlagTheOutliersOfTheLineExample) {
  const Fit found = fit(line_table());
  EXPECT_THAT(outlier_rows(found), ElementsAre(2, 6, 19));
  EXPECT_TRUE(found.verdict().ok);
}

TEST(Defaults, FindCurvesOfManyKindsAmongOutliers) {
  struct Case {
    std::string formula;
    std::function<double(double)> curve;
    std::string name;
    double truth;
  };
  const std::vector<Case> cases = {
      {"a*exp(-x/tau) + b", [](double x) { return 50 * exp(-x / 7) + 3; }, "tau", 7},
      {"v*x/(k + x)", [](double x) { return 80 * x / (6 + x); }, "k", 6},
      {"top/(1 + (c/x)^h)", [](double x) { return 60 / (1 + std::pow(20 / x, 3)); }, "c", 20},
      {"a*exp(-((x - m)/w)^2) + b*exp(-((x - n)/v)^2)",
       [](double x) {
         return 30 * exp(-std::pow((x - 12) / 3, 2)) + 20 * exp(-std::pow((x - 35) / 5, 2));
       },
       "n", 35},
      {"a*sin(2*pi*(x - t0)/p) + b", [](double x) { return 6 * std::sin(2 * pi * x / 0.83); }, "p",
       0.83},
      {"a*exp(-x/tau)*cos(w*x + f)",
       [](double x) { return 20 * exp(-x / 20) * std::cos(1.3 * x + 2); }, "w", 1.3},
      {"exp(a + b*x)", [](double x) { return exp(1 + 0.07 * x); }, "b", 0.07},
      {"a + b*max(x - k, 0)", [](double x) { return 3 * std::max(x - 31, 0.0); }, "k", 31}};
  for (const auto& [formula, curve, name, truth] : cases) {
    const Fit found =
        fit(Simulated(5, 100, 50, curve).spoil(10, 40).table(), Model("y ~ " + formula));
    expect_near_truth(found, name, truth);
    EXPECT_THAT(outlier_rows(found), testing::IsSupersetOf({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}))
        << formula;
  }
}

TEST(Defaults, FindANarrowLineInALongTable) {
  const auto spectrum = [](double x) { return 4 * exp(-std::pow((x - 613) / 0.8, 2)) + 10; };
  expect_near_truth(fit(Simulated(6, 12'000, 1000, spectrum).table(),
                        Model("y ~ normal(a*exp(-((x - m)/w)^2) + b, s)")),
                    "w", 0.8);
}

TEST(Defaults, SeeTheFaintEndOfManyDecades) {
  Simulated rows(6, 40, 7, [](double /*x*/) { return 1; }, 0.05);
  for (std::size_t i = 0; i < rows.x.size(); ++i) {
    rows.x[i] = exp(rows.x[i]);
    rows.y[i] *= std::pow(rows.x[i], -2) * exp(-rows.x[i] / 200);
  }
  const Fit found = fit(rows.table(), Model("y ~ a*x^b*exp(-x/cutoff)"));
  expect_near_truth(found, "cutoff", 200);
  EXPECT_TRUE(found.outliers().empty());
}

TEST(Defaults, NeverOverruleAPriorThatPicksTheWeakerPeak) {
  const auto two = [](double x) {
    return 3 * exp(-std::pow(x - 20, 2)) + 4 * exp(-std::pow(x - 80, 2));
  };
  const Table table = Simulated(6, 3000, 100, two).table();
  for (const std::string prior :
       {"truncated(normal(20, 0.1), low=0)", "log_normal(log(20), 0.005)"}) {
    expect_near_truth(fit(table, Model("m ~ " + prior + "; y ~ normal(a*exp(-((x - m)/w)^2), s)")),
                      "m", 20);
  }
}

TEST(Defaults, DoNotDependOnOrderOriginOrUnits) {
  Simulated rows(7, 80, 50, [](double x) {
    return 9 * exp(-std::pow((x - 20) / 3, 2)) + 3 * std::sin(1.9 * x);
  });
  const Model model("y ~ a*exp(-((x - m)/w)^2) + b*sin(f*x + phase)");
  const Fit plain = fit(rows.spoil(8).table(), model);
  std::ranges::reverse(rows.x);
  std::ranges::reverse(rows.y);
  for (double& x : rows.x) x += 2'457'000;
  for (double& y : rows.y) y *= 1e-15;
  const Fit moved = fit(rows.table(), model);
  for (const auto& [name, scale, shift] :
       {std::tuple{"a", 1e-15, 0.0}, {"m", 1, 2'457'000}, {"w", 1, 0}, {"f", 1, 0}}) {
    const Estimate& before = plain.parameter(name);
    EXPECT_NEAR((moved.parameter(name).mean - shift) / scale, before.mean, 0.15 * before.sd)
        << name;
    EXPECT_NEAR(moved.parameter(name).sd / scale, before.sd, 0.15 * before.sd) << name;
  }
  EXPECT_EQ(moved.outliers().size(), plain.outliers().size());
}

TEST(FarRows, AreSetAsideOnlyIfTheBulkRejectsThem) {
  Simulated rows(8, 40, 10, line);
  rows.x[0] = 40;
  rows.y[0] = line(40);
  rows.x[1] = rows.x[2] = 45;
  const Fit found = fit(rows.table());
  EXPECT_THAT(found.model().text(), HasSubstr("known_outliers(2 <= row <= 3)"));
  EXPECT_THAT(found.verdict().notes, testing::Contains(HasSubstr("With them trusted")));
  EXPECT_THAT(fit(rows.table(), Model("y ~ normal(a*x + b, s)")).model().text(),
              Not(HasSubstr("known_outliers")));
  EXPECT_THAT(outlier_rows(fit(rows.table().add("row", rows.y), Model("y ~ a*x + b"))),
              ElementsAre(2, 3));
  for (const auto& entry :
       compare(rows.table(), std::array{Model("y ~ a*x + b"), Model("y ~ normal(c, s)")}).models) {
    EXPECT_THAT(entry.fit.model().text(), HasSubstr("known_outliers(2 <= row <= 3)"));
  }
}

TEST(FarRows, ALargeClusterIsPickedOutByAFormula) {
  Simulated rows(9, 2000, 10, line);
  for (std::size_t i = 0; i < 800; i += 2) rows.x[i] += 100;
  const Fit found = fit(rows.table());
  expect_near_truth(found, "slope", 2);
  EXPECT_LT(found.model().text().size(), 1000);
}

TEST(HardCases, RoundedValuesDoNotCollapseTheNoise) {
  Simulated rows(10, 80, 1, [](double /*x*/) { return 5.1; }, 0.35);
  for (double& y : rows.y) y = std::round(y);
  const Fit found = fit(Table().add("y", rows.y));
  EXPECT_GT(found.parameter("noise.scatter").low, 0.28);
  EXPECT_GT(found.parameter("mean").sd, 0.03);
}

TEST(HardCases, ExactValuesAreGivenExactly) {
  for (const std::string last : {"11", "50"}) {
    const Fit found = fit(table_of("x,y\n0,1\n1,3\n2,5\n3,7\n4,9\n6,13\n7,15\n5," + last + "\n"));
    EXPECT_NEAR(found.parameter("slope").mean, 2, 1e-11);
    EXPECT_EQ(found.outliers().size(), last == "50" ? 1 : 0);
    EXPECT_THAT(found.verdict().notes, testing::Contains(HasSubstr("exactly on the curve")));
  }
}

TEST(HardCases, GetAPlainMessage) {
  const std::string rows = "x,y\n1,2.1\n2,3.9\n3,6.3\n4,7.7\n5,10.4\n";
  for (const auto& [table, model, message] : std::vector<std::array<std::string, 3>>{
           {"x,y\n1,2\n", "y ~ a*x + b", "1 row to fit, too few for 2 parameters"},
           {"x,y\n3,1\n3,2\n3,4\n3,3\n", "y ~ a*x + b", "'x' is 3 in every row"},
           {"x,y,dy\n1,1,1\n2,2,0\n3,4,1\n", "y ~ a*x",
            "line 3 (row 2): the error of 'y', dy, is 0"},
           {"x,y,dy\n1,1,1\n2,2,-1\n3,4,1\n", "y ~ a*x", "is -1, but must be positive"},
           {rows, "y ~ a*xx + b",
            "'xx' is no column, so it was taken for a parameter. Did you mean 'x'?"},
           {rows, "y ~ a*exp(b + c*x)", "cannot determine 'a', 'b'"},
           {rows, "x ~ normal(0, 1); y ~ a*x", "'x' is in the table"},
           {"x,y\n1001,90\n1002,33\n1003,12\n1004,4.6\n1005,1.5\n", "y ~ a*exp(-x/tau)",
            "write (x - 1001)"}}) {
    const Table read = table_of(table);
    const Model written(model);
    EXPECT_THAT(error_of([&] { fit(read, written); }), HasSubstr(message));
  }
}

TEST(HardCases, AParameterThatTheDataLeaveOpenIsNamed) {
  const Table straight = Simulated(11, 40, 10, line).table();
  const Fit slow_decay = fit(straight, Model("y ~ a*exp(-x/tau) + b"));
  EXPECT_TRUE(slow_decay.verdict().ok) << slow_decay.summary();
  EXPECT_NE(slow_decay.parameter("tau").constraint, Constraint::two_sided) << slow_decay.summary();
  EXPECT_NEAR(slow_decay.observations()[0].goodness_of_fit.rmse, 1, 0.3);
  const Table noise = Simulated(11, 40, 10, [](double /*x*/) { return 0; }).table();
  EXPECT_THAT(fit(noise, Model("y ~ a*sin(w*x + f)"), {.draws = 50}).verdict().problems,
              testing::Contains(HasSubstr("do not determine w")));
}

}  // namespace
}  // namespace inlier::test
