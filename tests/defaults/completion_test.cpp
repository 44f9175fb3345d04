// What is filled in, as text.
#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

Table with_header(const std::string& header, std::size_t columns) {
  std::string text = header + "\n";
  for (int row = 1; row <= 12; ++row) {
    text += fmt::format("{},{}", row, 2 * row + 0.1 * (row * row % 7));
    for (std::size_t i = 2; i < columns; ++i) text += fmt::format(",0.{}", 1 + i + row % 3);
    text += '\n';
  }
  return table_of(text);
}

std::string completed(const std::string& header, const std::string& model = "",
                      const Defaults& choices = {}) {
  const Table table =
      with_header(header, 1 + static_cast<std::size_t>(std::ranges::count(header, ',')));
  return check(table, model.empty() ? Model::line(table, choices) : Model(model),
               {.defaults = choices})
      .model;
}

TEST(DefaultLine, TakesThePlainColumns) {
  const Defaults constant{.weights = "1"};
  EXPECT_THAT(completed("age,height", "", constant),
              HasSubstr("height ~ slope*age + intercept + outliers("));
  EXPECT_THAT(completed("Y,X,id", "", constant), HasSubstr("Y ~ slope*X + intercept"));
  EXPECT_THAT(completed("a,b,c", "", {.x = "log(c)", .y = "a"}),
              HasSubstr("a ~ slope*log(c) + intercept"));
  EXPECT_THAT(completed("t (s),slope", "", constant),
              HasSubstr("slope ~ line.slope*`t (s)` + intercept"));
  EXPECT_EQ(Model::line(table_of("value,name\n1,a\n2,b\n")).text(), "value ~ mean\n");
  EXPECT_THAT(error_of([] { completed("a,b,c"); }), AllOf(HasSubstr("a, b, c"), HasSubstr("--x")));
  EXPECT_THAT(error_of([] { completed("age,b,c", "", {.x = "aeg", .y = "b"}); }),
              HasSubstr("mean 'age'?"));
}

TEST(ErrorColumns, AreFoundByTheirUsualNames) {
  for (const std::string name : {"yerr", "y_err", "Y_Error", "e_y", "sigma_y", "dy", "sy", "err",
                                 "error", "Sigma", "uncertainty"}) {
    EXPECT_THAT(completed("x,y," + name),
                HasSubstr("noise.sd = hypot(" + name + ", noise.scatter)"));
  }
  EXPECT_THAT(completed("t,flux,t_err"),
              HasSubstr("t.true = measured(t, t_err, mean=t.true.mean, sd=t.true.sd)"));
  EXPECT_THAT(completed("x,y,dx", "y ~ a*log10(x) + b"),
              HasSubstr("measured(log10(x), dx/x/log(10),"));
  EXPECT_THAT(completed("x,y,dy,r", "y ~ a*measured(x, 0.1, rho=r)"), HasSubstr("rho=r"));
  EXPECT_THAT(completed("x,y,E_y,e_y"),
              AllOf(HasSubstr("sd_below = hypot(e_y,"), HasSubstr("sd_above = hypot(E_y,")));
  EXPECT_THAT(error_of([] { completed("x,y,dy,y_err"); }), HasSubstr("Choose with --yerr"));
}

TEST(ErrorColumns, AreHeldByAReaderThatKeepsOnlyWhatAModelNames) {
  const Model model("flux ~ a*t");
  const Table table = table_of("t,flux,Flux Error (Jy),mass,mass_err\n1,2,0.1,5,1\n2,4.1,0.1,6,1\n",
                               {.only = model.names()});
  EXPECT_EQ(table.columns(), 3);
  EXPECT_THAT(check(table, model).model, HasSubstr("hypot(`Flux Error (Jy)`,"));
}

TEST(ErrorColumns, OptionsOverrideThem) {
  EXPECT_THAT(completed("x,y,yerr,xerr", "", {.yerr = "none", .xerr = "none"}),
              Not(HasSubstr("err")));
  EXPECT_THAT(completed("x,y,w", "", {.yerr = "1/sqrt(w)"}), HasSubstr("hypot(1/sqrt(w), "));
  EXPECT_THAT(completed("x,y", "", {.yerr = "0.5"}),
              AllOf(HasSubstr("hypot(0.5, "), HasSubstr("half_cauchy(0.5)")));
  EXPECT_THAT(completed("x,y,w", "", {.xerr = "0.01*x"}), HasSubstr("measured(x, 0.01*x,"));
  EXPECT_THAT(completed("x,y,lo,hi", "-y ~ a*x", {.yerr = "lo,hi"}),
              HasSubstr("sd_below = hypot(hi,"));
  EXPECT_THAT(error_of([] { completed("x,y,w", "y ~ normal(a*x, 1)", {.yerr = "w"}); }),
              HasSubstr("written out"));
}

TEST(ErrorColumns, InAnotherUnitAreRefused) {
  const auto complaint = [](const std::string& header, const Defaults& choices = {}) {
    const Table table = table_of(header + "\n1,2,300\n2,3,200\n3,5,300\n4,6,400\n");
    return error_of([&] { check(table, Model("y ~ a*x"), {.defaults = choices}); });
  };
  EXPECT_THAT(complaint("x,y (Jy),e_y (mJy)"), HasSubstr("is in Jy, but its error 'e_y (mJy)' is"));
  EXPECT_THAT(complaint("x,y (Jy),w (mJy)", {.yerr = "w"}), HasSubstr("--yerr 'w/1000'"));
  EXPECT_THAT(complaint("x (days),y,w (s)", {.xerr = "w"}), HasSubstr("is in d, but"));
  EXPECT_EQ(complaint("x,y (Jy),w (mJy)", {.yerr = "w*1"}), "no error");
  EXPECT_EQ(complaint("x,y (Jy),e_y (mJy)", {.yerr = "e_y/1000"}), "no error");
  for (const char* error : {"e_y (Jy)", "e_y", "error (1 sigma)", "error (SD)"}) {
    EXPECT_EQ(complaint(std::string("x,y (Jy),") + error), "no error") << error;
  }
}

TEST(ErrorColumns, AreCarriedThroughATransform) {
  EXPECT_THAT(completed("x,y,y_err", "log(y) ~ a*x + b"), HasSubstr("hypot(y_err/y, "));
  // The same numbers, transformed by hand, give the same fit.
  const Simulated rows(1, 30, 5, [](double x) { return 10 + x; }, 0.2);
  std::vector<double> magnitudes;
  std::vector<double> errors;
  for (const double y : rows.y) {
    magnitudes.push_back(-2.5 * std::log10(y));
    errors.push_back(2.5 / std::numbers::ln10 * 0.2 / y);
  }
  const Options options{.defaults = {.outliers = Outliers::none, .scatter = false}};
  const Fit carried =
      fit(rows.table().add("dy", std::vector(30, 0.2)), Model("-2.5*log10(y) ~ a*x + b"), options);
  const Fit by_hand = fit(Table().add("x", rows.x).add("y", magnitudes).add("dy", errors), options);
  EXPECT_NEAR(carried.parameter("a").map, by_hand.parameter("slope").map, 1e-6);
  EXPECT_NEAR(carried.parameter("a").sd / by_hand.parameter("slope").sd, 1, 0.1);
}

TEST(ErrorColumns, AsymmetricOnesMoveAsTheEndsOfAnInterval) {
  EXPECT_THAT(completed("x,y,dy_lo,dy_hi", "log(y) ~ a*x"),
              AllOf(HasSubstr("log(y) - log(y - dy_lo)"), HasSubstr("log(y + dy_hi) - log(y)")));
}

TEST(Completion, AvoidsNamesThatAreTaken) {
  EXPECT_THAT(completed("x,noise.db"), HasSubstr("noise2.scatter ~"));
  EXPECT_THAT(completed("pi,y", "y ~ a*sin(pi/3 + f)"), HasSubstr("uniform(-3.14159"));
  EXPECT_THAT(check(with_header("x,y,err", 3), Model("y ~ normal(a*x, er)")).verdict.notes,
              testing::Contains(HasSubstr("'er' is no column")));
}

TEST(ErrorColumns, AnUnusedOneGetsANote) {
  const Check checked = check(with_header("x,y,yerr,rho_xy", 4), Model("y ~ normal(a*x, s)"));
  EXPECT_THAT(checked.verdict.notes, testing::IsSupersetOf({HasSubstr("an error: 'yerr'"),
                                                            HasSubstr("a correlation: 'rho_xy'")}));
}

TEST(DefaultNoise, HasShortWaysToLeaveAPartOut) {
  EXPECT_THAT(completed("x,y,dy", "", {.outliers = Outliers::none, .scatter = false}),
              HasSubstr("intercept + normal(0, dy)\n"));
  EXPECT_THAT(completed("x,y,dy", "y ~ a*x + robust(dy)"),
              HasSubstr("outliers(normal(0, dy), cauchy(0, noise.width*dy), noise.fraction)"));
  EXPECT_THAT(completed("x,y", "noise.fraction ~ uniform(0, 0.1); y ~ a*x"),
              HasSubstr("noise.fraction ~ uniform(0, 0.1)"));
  EXPECT_THAT(error_of([] { completed("x,y", "", {.scatter = false}); }),
              HasSubstr("needs a column of errors"));

  const Table table = Simulated(2, 50, 10, [](double x) { return x; }).spoil(4).table();
  const auto flagged = [&](const std::string& side) {
    return outlier_rows(
        fit(table.where(side == "above" ? "row != 2 and row != 4" : "row != 1 and row != 3"),
            Model(fmt::format(R"(y ~ a*x + robust(s, side="{}"))", side))));
  };
  EXPECT_THAT(flagged("above"), ElementsAre(1, 3));
  EXPECT_THAT(flagged("below"), ElementsAre(2, 4));
}

TEST(DefaultPriors, FollowHowAParameterIsUsed) {
  EXPECT_THAT(completed("x,y", "y ~ normal(a*x, s)"),
              AllOf(HasSubstr("a ~ vague("), HasSubstr("s ~ log_uniform(")));
  EXPECT_THAT(completed("x,y,e", "y ~ normal(a*x, hypot(e, j))"), HasSubstr("j ~ half_cauchy("));
  EXPECT_THAT(completed("x,y", "x > 6 ~ bernoulli(p)"), HasSubstr("p ~ uniform(0, 1)"));
  EXPECT_THAT(completed("x,y", "x ~ poisson(rate)"),
              testing::ContainsRegex(R"(rate ~ vague\([0-9.]+, low=0\))"));
  EXPECT_THAT(completed("x,y", "y ~ c^2*x"), testing::ContainsRegex(R"(c ~ [a-z]+\([0-9])"));
  EXPECT_THAT(completed("x,y", "y ~ student_t(nu, a*x, s)"), HasSubstr("nu ~ gamma(2, 0.1)"));
}

TEST(DefaultPriors, FillInAProcess) {
  EXPECT_THAT(completed("x,y", "y ~ gp(rbf(x))"),
              HasSubstr("y ~ gp.mean + gp(rbf(x, amplitude=gp.amplitude, length=gp.length)) + "
                        "outliers(normal(0, noise.scatter), cauchy("));
  const std::string named =
      completed("x,y", "trend = gp(rbf(x)*periodic(x, period=3)); y ~ a*x + trend");
  EXPECT_THAT(named, AllOf(HasSubstr("trend.rbf.amplitude ~"), HasSubstr("trend.periodic.length ~"),
                           Not(HasSubstr("periodic.amplitude")), Not(HasSubstr("gp.mean"))));
}

TEST(Completion, LeavesAWholeModelAsItIs) {
  EXPECT_EQ(check(line_table(), line_model("global")).model, line_model("global").text());
}

TEST(Completion, GivesTextThatGivesTheSameFitOnAnyThreads) {
  const Table table =
      Simulated(
          3, 60, 20, [](double x) { return 9 * std::exp(-x / 4) + 3 * std::sin(2 * x); }, 0.5)
          .spoil(5)
          .table();
  const Fit first = fit(table, Model("y ~ a*exp(-x/tau) + b*sin(w*x + phase)"), {.threads = 1});
  const Fit again = fit(table, Model(first.model().text()), {.threads = 3});
  EXPECT_EQ(again.model().text(), first.model().text());
  EXPECT_THAT(again.draws("tau"), testing::ElementsAreArray(first.draws("tau")));
  EXPECT_EQ(
      fit(table, Model("y ~ a*exp(-x/tau) + b*sin(w*x + phase)"), {.threads = 3}).model().text(),
      first.model().text());
}

TEST(Completion, RefusesTheEvidenceOfAFilledInCurveAndComparesByPrediction) {
  const Table table = Simulated(4, 40, 5, [](double x) { return x * x; }).table();
  EXPECT_THAT(error_of([&] { fit(table, Model("y ~ x^n"), {.evidence = true}); }),
              HasSubstr("'n' was filled in"));
  EXPECT_TRUE(fit(table, Model("n ~ uniform(0, 4); y ~ x^n"), {.evidence = true}).evidence());
  const Comparison ranked = compare(table, std::array{Model("y ~ a*x + b"), Model("y ~ a*x^n")});
  EXPECT_FALSE(ranked.by_evidence);
  EXPECT_GT(ranked.models[1].probability, 0.99);
}

}  // namespace
}  // namespace inlier::test
