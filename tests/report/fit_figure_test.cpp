#include <numbers>
#include <random>

#include "helpers.hpp"

namespace inlier::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Pointwise;

const std::string robust_line =
    "a ~ flat(); b ~ flat(); w ~ half_cauchy(10); f ~ uniform(0, 0.5);"
    "y ~ a*x + b + outliers(normal(0, yerr), cauchy(0, w), f)";

/// Weighted least squares, for columns x, y and yerr.
struct LeastSquares {
  explicit LeastSquares(const Table& table) {
    const auto sum = [&](auto term) {
      double total = 0;
      for (std::size_t i = 0; i < table.rows(); ++i) {
        total += term(table.column(0).numbers[i], table.column(1).numbers[i]) /
                 std::pow(table.column(2).numbers[i], 2);
      }
      return total;
    };
    weight = sum([](double, double) { return 1; });
    centre = sum([](double x, double) { return x; }) / weight;
    level = sum([](double, double y) { return y; }) / weight;
    leverage = sum([&](double x, double) { return std::pow(x - centre, 2); });
    slope = sum([&](double x, double y) { return (x - centre) * y; }) / leverage;
  }
  [[nodiscard]] double at(double x) const { return level + slope * (x - centre); }
  [[nodiscard]] double variance(double x) const {
    return 1 / weight + std::pow(x - centre, 2) / leverage;
  }

  double weight, centre, level, leverage, slope;
};

TEST(FitFigure, ALinesBandsAreThoseOfLeastSquares) {
  const Table table = table_of("x,y,yerr\n0,1,1\n1,3,1\n2,2,2\n4,6,1\n7,7,0.5\n");
  const LeastSquares exact(table);
  const Figure drawn =
      fit(table, Model("a ~ flat(); b ~ flat(); y ~ normal(a*x + b, yerr)"), {.draws = 2000})
          .figure();
  for (const auto& [role, z, noise] :
       {std::tuple{"curve", 0.0, 0.0}, {"band", 1.645, 0.0}, {"new-band", 1.645, 1.0}}) {
    const Plotted points = points_of(drawn.panels[0], role);
    ASSERT_GT(points.x.size(), 100);
    for (std::size_t i = 0; i < points.x.size(); ++i) {
      const double sd = std::sqrt(exact.variance(points.x[i]) + noise);
      ASSERT_NEAR(std::abs(points.y[i] - exact.at(points.x[i])) / sd, z, 0.12) << role;
    }
  }
  const Plotted residuals = points_of(drawn.panels[1], "rows");
  EXPECT_NEAR(residuals.y[2], 2 - exact.at(2), 0.05);
  EXPECT_THAT(lettering_of(drawn), Not(HasSubstr("trusting")));
}

TEST(FitFigure, TheTrustingFitIsLeastSquaresOnEveryRow) {
  const LeastSquares exact(line_table());
  for (const std::string& model :
       {robust_line, robust_line + "; known_outliers(row == 2); require w > a; odds = f/(1 - f)",
        std::string("a ~ flat(); b ~ flat(); p[row] ~ beta(1, 4); bad = normal(50, 30);"
                    "y ~ outliers(fraction=p[row], bad=bad, good=normal(a*x + b, yerr))"),
        std::string("a ~ flat(); b ~ flat(); y ~ normal(a*x + b, yerr); known_outliers(y > 67)")}) {
    const Plotted line = points_of(fit(line_table(), Model(model)).figure().panels[0], "trusting");
    ASSERT_FALSE(line.x.empty()) << model;
    EXPECT_NEAR(line.y.front(), exact.at(0), 0.05);
    EXPECT_NEAR(line.y.back(), exact.at(88), 0.05);
  }
}

TEST(FitFigure, TheTrustingFitKeepsConditionsAndHierarchies) {
  const auto trusting = [](const Table& table, const std::string& model) {
    return points_of(fit(table, Model(model)).figure().panels[0], "trusting").y;
  };
  const std::vector<double> line =
      trusting(line_table(), robust_line + "; q = 2*a; require q > 0.8 and f < 0.4");
  EXPECT_NEAR((line.back() - line.front()) / 88, 0.405, 0.01);
  const std::vector<double> levels =
      trusting(table_of("g,y\nA,-1.5\nB,1.5\nC,0\nA,-1.5\nB,1.5\nC,0\n"),
               "s ~ half_normal(2); o[g] ~ normal(0, s); y ~ o[g] + outliers(normal(0, 1), "
               "normal(0, 30), 0.001)");
  EXPECT_NEAR(std::ranges::max(levels), 1.1, 0.3);
}

TEST(FitFigure, EachGroupsNewPointHasItsOwnErrors) {
  const Table table = table_of("g,y,e\nA,0,0.1\nA,0,0.1\nA,0,0.1\nB,100,10\nB,100,10\nB,100,10\n");
  const Figure drawn = fit(table, Model("o[g] ~ flat(); y ~ normal(o[g], e)")).figure();
  for (const double y : points_of(drawn.panels[0], "new-band").y) {
    ASSERT_NEAR(y < 50 ? std::abs(y) / 0.1 : std::abs(y - 100) / 10, 1.645 * std::sqrt(4 / 3.0),
                0.15);
  }
}

TEST(FitFigure, RowsWithNoPlaceAreCountedInTheCaption) {
  const Fit result = fit(table_of("y,t\n1,1\n2,\n90,\n"),
                         Model("m ~ flat(); y ~ normal(m, 1); known_outliers(y > 9)"));
  EXPECT_THAT(result.figure("fit", {.against = "t"}).caption, HasSubstr("2 rows, 1 flagged"));
  EXPECT_THAT(result.figure("fit", {.against = "row"}).caption, Not(HasSubstr("Not shown")));
  EXPECT_NEAR(points_of(result.figure("outliers").panels[0], "violin").y.back(), 1, 0.04);
}

TEST(FitFigure, ALongCurveOfTheRowNumberIsNotAliased) {
  std::vector<double> y;
  for (int row = 1; row <= 12'000; ++row) y.push_back(5 * std::sin(std::numbers::pi * row / 6));
  const Figure drawn =
      fit(Table().add("y", y), Model("a ~ flat(); y ~ normal(a*sin(pi*row/6), 1)"), {.draws = 20})
          .figure();
  const auto [low, high] = std::ranges::minmax(points_of(drawn.panels[0], "curve").y);
  EXPECT_NEAR(high - low, 10, 0.1);
}

TEST(FitFigure, OneRowIsShownWithItsErrorAndAnUntrustedFitSaysSo) {
  const Figure drawn =
      fit(table_of("y\n2\n"), Model("m ~ flat(); y ~ normal(m, 0.1)"), {.draws = 20}).figure();
  EXPECT_LT(drawn.panels[0].y.from, 1.9);
  EXPECT_GT(drawn.panels[1].y.to, 0.1);
  EXPECT_THAT(lettering_of(drawn), HasSubstr("Do not trust"));
}

TEST(FitFigure, AGroupOfKnownOutliersLeavesTheOthersTheirCurves) {
  const Figure drawn = fit(table_of("g,y\nA,9\nB,1\nB,1\n"),
                           Model("o[g] ~ flat(); y ~ normal(o[g], 0.1); known_outliers(y > 5)"))
                           .figure();
  for (const char* role : {"curve", "trusting"}) {
    EXPECT_THAT(points_of(drawn.panels[0], role).y,
                AllOf(Each(DoubleNear(1, 0.01)), Not(testing::IsEmpty())));
  }
}

TEST(FitFigure, AFarRowIsAnArrowWhetherOrNotItIsFlagged) {
  const Table table = table_of(
      "x,y,yerr\n1,2,.2\n2,4.1,.2\n3,-9999,.2\n4,8,.2\n5,9.9,.2\n6,12,.2\n7,15.9,.2\n8,16,.2\n");
  for (const std::string& model :
       {robust_line, std::string("a ~ flat(); y ~ student_t(2, a*x, yerr)")}) {
    const Figure drawn = fit(table, Model(model)).figure("fit", {.flip_y = true});
    const figure::Panel& panel = drawn.panels[0];
    EXPECT_NEAR(panel.y.from, 17, 1.5);
    EXPECT_NEAR(panel.y.to, 1, 1.5);
    const auto arrow = std::ranges::find(panel.marks, "arrow", &figure::Mark::role);
    ASSERT_NE(arrow, panel.marks.end());
    EXPECT_EQ(arrow->marker, figure::Marker::arrow_up);
    EXPECT_THAT(arrow->x, ElementsAre(DoubleNear(3, 1e-9)));
    EXPECT_EQ(points_of(panel, "ring").x,
              model == robust_line ? std::vector{7.0} : std::vector<double>());
  }
}

TEST(FitFigure, ErrorBarsAreTheQuotedErrorsOrElseTheFittedNoise) {
  const Table table = table_of("x,y,e\n1,1,0.3\n2,2,0.4\n");
  const auto first_bar = [&](const std::string& noise) {
    const Figure drawn =
        fit(table, Model("a ~ flat(); s ~ uniform(1.999, 2.001); y ~ a*x + " + noise)).figure();
    Plotted bars = points_of(drawn.panels[0], "error-bars");
    bars.y.resize(std::min<std::size_t>(bars.y.size(), 2));
    return bars.y;
  };
  for (const char* noise :
       {"normal(0, hypot(e, s))", "normal(0, sqrt(s^2 + e^2))", "student_t(s, 0, e)",
        "outliers(normal(0, hypot(s, e, s)), cauchy(0, 9), 0.1)"}) {
    EXPECT_THAT(first_bar(noise), Pointwise(DoubleNear(1e-9), {0.7, 1.3})) << noise;
  }
  EXPECT_THAT(first_bar("normal(0, s*e)"), Pointwise(DoubleNear(0.01), {0.4, 1.6}));
  EXPECT_THAT(first_bar("normal(0, s*x)"), ElementsAre());
}

TEST(FitFigure, TheAxesFollowTheInputs) {
  const Table table =
      table_of("x,z,site,y\n1,0,A,1\n2,1,A,3\n3,0,A,3\n4,1,B,15\n5,0,B,15\n6,1,B,NA\n");
  const auto drawn = [&](const std::string& model, const FigureOptions& options = {}) {
    return fit(table, Model("a ~ flat(); " + model), {.figures = options}).figure();
  };
  EXPECT_THAT(lettering_of(drawn("y ~ normal(a, 1)")), HasSubstr("\nrow\n"));
  EXPECT_NEAR(points_of(drawn("y ~ normal(a*row, 0.01)").panels[0], "curve").y.back(),
              5 * 151 / 55.0, 0.01);
  const std::string two_inputs = "b ~ flat(); y ~ normal(a*x + b*z, 1)";
  EXPECT_THAT(lettering_of(drawn(two_inputs)), HasSubstr("\nfitted y\n"));
  EXPECT_THAT(lettering_of(drawn(two_inputs, {.against = "X"})),
              AllOf(HasSubstr("\nx\n"), HasSubstr("\nz = 1\n")));

  const Figure grouped =
      drawn("c[site] ~ flat(); y ~ normal(a*x + c[site] + 0.5*(site == \"A\"), 0.01)");
  EXPECT_THAT(lettering_of(grouped), HasSubstr("\nA\nB\n"));
  const Plotted curves = points_of(grouped.panels[0], "curve");
  for (std::size_t i = 0; i < curves.x.size(); ++i) {
    // The common slope is 0.8.
    const double x = curves.x[i];
    ASSERT_NEAR(curves.y[i], x < 3.5 ? 7 / 3.0 + 0.8 * (x - 2) : 15 + 0.8 * (x - 4.5), 0.01);
  }
}

TEST(FitFigure, AFastOscillationIsNotAliased) {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i <= 997; ++i) y.push_back(std::sin(x.emplace_back(i * 240 * 6.283185307 / 997)));
  const Figure drawn =
      fit(Table().add("x", x).add("y", y), Model("a ~ flat(); y ~ normal(a*sin(x), 0.1)")).figure();
  const std::vector<double> heights = points_of(drawn.panels[0], "curve").y;
  EXPECT_GT(std::ranges::count_if(heights, [](double height) { return height > 0.9; }), 200);
}

TEST(FitFigure, OverlaysShowTheirColumns) {
  const Table table = table_of("x,y,real,note\n2,2,20,\n1,1,10,flare\n3,3,NA,no\n4,4,40,Flare\n");
  const Fit result = fit(table, Model("a ~ flat(); y ~ normal(a*x, 1)"));
  const Figure drawn = result.figure("fit", {.truth = "real", .mark = "note"});
  EXPECT_THAT(points_of(drawn.panels[0], "truth").y, ElementsAre(10, 20, 40));
  EXPECT_THAT(points_of(drawn.panels[0], "marked").x, Pointwise(DoubleNear(1e-9), {1.0, 4.0}));
  EXPECT_THAT(error_of([&] { (void)result.figure("fit", {.truth = "note"}); }),
              HasSubstr("line 3"));
  EXPECT_THAT(error_of([&] { (void)result.figure("outliers"); }),
              HasSubstr("there are fit, corner"));
  EXPECT_THAT(error_of([&] {
                fit(table_of("y,kind\n1,good\n2,bad\n"), Model("m ~ flat(); y ~ normal(m, 1)"),
                    {.figures = {.mark = "kind"}});
              }),
              HasSubstr("unclear which of 'good' and 'bad'"));
}

TEST(FitFigure, InACrowdEveryOutlierHasADotOrAnArrow) {
  std::mt19937 random(1);
  std::vector<double> x(60'000);
  std::vector<double> y;
  for (double& own : x) {
    own = std::uniform_real_distribution(0.0, 10.0)(random);
    y.push_back(own + (random() % 20 == 0 ? std::cauchy_distribution(0.0, 3.0)(random)
                                          : std::normal_distribution(0.0, 0.3)(random)));
  }
  const Fit result = fit(
      Table().add("x", x).add("y", y),
      Model("a ~ flat(); y ~ a*x + outliers(normal(0, 0.3), cauchy(0, 3), 0.05)"), {.draws = 20});
  const Figure drawn = result.figure();
  const figure::Panel& panel = drawn.panels[0];
  EXPECT_LT(points_of(panel, "rows").x.size(), 6000);
  const auto pixels = [&](double across, double up) {
    return std::pair(panel.width * panel.x.fraction(across),
                     panel.height * std::clamp(panel.y.fraction(up), 0.0, 1.0));
  };
  const std::array shown = {points_of(panel, "flagged"), points_of(panel, "arrow")};
  ASSERT_GT(result.outliers().size(), 2000);
  for (const Outlier& outlier : result.outliers()) {
    const auto [across, up] = pixels(x[outlier.row - 1], y[outlier.row - 1]);
    const bool in_view = up > 0 && up < panel.height;
    const Plotted& marks = shown.at(in_view ? 0 : 1);
    double nearest = HUGE_VAL;
    for (std::size_t i = 0; i < marks.x.size(); ++i) {
      const auto [mark_across, mark_up] = pixels(marks.x[i], marks.y[i]);
      nearest = std::min(nearest, std::max(std::abs(mark_across - across), std::abs(mark_up - up)));
    }
    ASSERT_LT(nearest, in_view ? 3 : 17) << outlier.row;
  }
}

TEST(FitFigure, TheTextPlotPutsRowsWhereTheyBelong) {
  const std::string text = fit(line_table(), line_model("global")).summary({.plots = true});
  EXPECT_THAT(text, testing::ContainsRegex("70 ┤ +x +x "));
  EXPECT_THAT(text, testing::ContainsRegex("sigma_out[^\n]*█[^\n]*▁▁▁\n"));
}

TEST(PriorFigure, CurvesIgnoreTheData) {
  const Table table = table_of("x,y\n0,50\n500,50\n1000,50\n");
  const auto heights = [&](const std::string& model) {
    return points_of(check(table, Model(model)).figure("prior").panels[0], "draw").y;
  };
  EXPECT_THAT(heights("a ~ uniform(0, 9); require a > 8; y ~ normal(a, 1)"),
              AllOf(Each(DoubleNear(8.5, 0.5)), Not(testing::IsEmpty())));
  const std::vector<double> process =
      heights("s ~ uniform(0, 1); y ~ gp(rbf(x, amplitude=2, length=20)) + normal(0, s)");
  double squares = 0;
  for (const double height : process) squares += height * height;
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(process.size())), 2, 0.25);
  EXPECT_THAT(error_of([&] { heights("m ~ flat(); a ~ normal(m, 1); y ~ normal(a, 1)"); }),
              HasSubstr("'m' is flat"));
}

}  // namespace
}  // namespace inlier::test
