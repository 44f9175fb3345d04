// The shapes, the model's own functions and interp: their values, gradients and complaints.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "evaluation.hpp"
#include "helpers.hpp"
#include "model/density.hpp"
#include "model/problem.hpp"

namespace inlier::test {
namespace {

std::vector<double> curve_at(const std::string& formula, const std::vector<double>& x,
                             const std::string& before = "") {
  return column_in(
      simulate(Model(before + "\ny ~ normal(" + formula + ", 1)"), Table().add("x", x)).table,
      "truth");
}

std::string shape_error(const std::string& model) {
  return error_of(
      [&] { check(table_of("x,y,site\n0,1,a\n1,2,b\n2,2,a\n3,5,b\n4,4,a\n"), Model(model)); });
}

TEST(Shapes, AgreeWithSciPyRadVelAndBatman) {
  for (const auto& known :
       nlohmann::json::parse(contents(in_project("tests/model/shape_reference.json")))) {
    const std::vector<double> expected = known["y"];
    const std::vector<double> found = curve_at(known["formula"], known["x"]);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i], expected[i],
                  1e-6 * std::max(std::abs(expected[i]), known["floor"].get<double>()))
          << known["formula"] << " at " << known["x"][i];
    }
  }
}

TEST(Shapes, HaveTheirClosedForms) {
  using std::numbers::pi;
  const std::vector<std::pair<std::string, double>> at_two = {
      {"polynomial(x, 1, -2, 0.5, 3)", 23},
      {"polynomial(x, degree=1, c0=1, c1=4, origin=1.5)", 3},
      {"fourier(x, 8, 2, mean=1, sin1=2, cos1=7, sin2=9, cos2=5)", -2},
      {"gaussian(x, 1, 0.5, area=3)", 6 * std::exp(-2) / std::sqrt(2 * pi)},
      {"lorentzian(x, center=1, gamma=2)", 2 / (5 * pi)},
      {"power_law(x, -2, pivot=8)", 16},
      {"broken_power_law(x, 4, 2, -1)", 0.25},
      {"broken_power_law(x, 0.5, 2, -1)", 0.25},
      {"broken_power_law(x, 1, 1, -1, smoothness=0.5)", 0.8},
      {"hill(x, 1, 2, bottom=1, top=6)", 5},
      {"hill(x - 2, 1, 2, bottom=1, top=6)", 1},
      {"kepler_rv(x, 8, t0=0, k=3, e=0)", -3},
      {"kepler_rv(x, 8, tp=2, k=3, e=0.5, omega=1)", 4.5 * std::cos(1)},
      {"kepler_rv(x, 8, tp=-2, k=3, e=0.5, omega=1)", -1.5 * std::cos(1)},
      {"kepler_rv(x, 8, phase=1, origin=2, k=3, e=0.5, omega=1)", 4.5 * std::cos(1)},
      {"transit(x, 8, 2, 0.1, 9, 0.3, 0, 0)", 0.99},
      {"transit(x, 8, 2, 0.6, 9, inclination=pi/2, q1=1, q2=0.5)", 0.512},
      {"transit(x, 8, 1.9, 0.1, duration=0.2, b=0.5, u1=0, u2=0)", 1},
      {"1000*(transit(x, 8, 1.901, 0.1, duration=0.2, b=0.5, u1=0, u2=0) < 1)", 1000},
      {"mod(-x, 1.5) + floor(-x/3) + mod(x + 47, 49)", 0}};
  for (const auto& [formula, value] : at_two)
    EXPECT_NEAR(curve_at(formula, {2}).front(), value, 1e-8) << formula;
}

TEST(Shapes, KeplersEquationIsSolvedToRounding) {
  for (const double e : {1e-9, 0.2, 0.9, 0.999}) {
    for (int step = -50; step <= 50; ++step) {
      const double anomaly = 3.14 * std::pow(step / 50.0, 3);
      const double half = graph::apply(graph::Op::kepler, anomaly - e * std::sin(anomaly), e);
      EXPECT_NEAR(2 * std::atan(half), anomaly, 1e-11) << e;
    }
  }
  EXPECT_TRUE(std::isnan(graph::apply(graph::Op::kepler, 1, 1)));
}

TEST(Shapes, HaveTrueGradientsOnEveryInstructionSet) {
  const Table rows = grid_of({"x=0:3:41", "y=1"});
  const Table table =
      Table::stack({{"", rows}, {"shape", table_of("x,y\n0.31,1\n-9,0\n1.12,3\n2.03,2\n")}});
  const std::vector<std::pair<std::string, std::vector<double>>> cases = {
      {"voigt(x, a, b, c)", {1.3, 0.4, 0.2}},
      {"voigt(x, a, b, c)", {1.3, 0.05, 0.9}},
      {"hill(x, a, b, top=c)", {1.2, 2.5, 3}},
      {"broken_power_law(x + 1, a, b, c, 0.3)", {2, 1, -1}},
      {"kepler_rv(x, a, b, 2, c, d)", {1.1, 0.2, 0.6, 1}},
      {"kepler_rv(x, a, tp=b, k=2, e=c, omega=d)", {3, 0, 0.3, 2}},
      {"9*transit(x, 9, a, b, 1.5, c, d, 0.2)", {1.4, 0.3, 0.2, 0.4}},
      {"9*transit(x, 9, 1.4, a, duration=b, b=1.1, q1=0.4, q2=0.3, e=c, omega=d)",
       {0.3, 1.5, 0.2, 1}},
      {"a*interp(shape.x, shape.y, b*x - c)", {1.5, 0.93, 0.21}},
      {"a*mod(x, b)", {1.5, 0.71}}};
  for (const auto& [formula, position] : cases) {
    std::string text = "y ~ normal(" + formula + ", 1)";
    for (std::size_t i = position.size(); i-- > 0;)
      text.insert(0, std::string(1, "abcd"[i]) + " ~ flat()\n");
    const model::Problem problem(Model(text).syntax(), table);
    const graph::Program program =
        with_gradient(*problem.definition.graph, likelihood_terms(problem.definition));
    SCOPED_TRACE(formula);
    std::vector<double> values;
    for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
      const simd::BoundProgram bound = simd::bind(program, problem.binding.data, width, set);
      expect_true_gradient(bound, position, 1e-5);
      values.push_back(evaluate(bound, position).value);
    });
    EXPECT_THAT(values, testing::Each(
                            testing::DoubleNear(values.front(), 1e-10 * std::abs(values.front()))));
  }
}

TEST(Shapes, WhatIsLeftOutBecomesAParameter) {
  const Table table = simulate(Model("y ~ 1 + gaussian(x, 2457050, 4, 30) + normal(0, 0.1)"),
                               grid_of({"x=2457000:2457100:80"}))
                          .table;
  const auto parameters = [&](const std::string& curve) {
    return check(table, Model(curve + " + normal(0, 0.1)")).names.parameters;
  };
  using testing::UnorderedElementsAre;
  EXPECT_THAT(parameters("y ~ a*gaussian(x) + 1"),
              UnorderedElementsAre("a", "gaussian.centre", "gaussian.sigma"));
  EXPECT_THAT(parameters("line = gaussian(x, sigma=4); y ~ 1 + line"),
              UnorderedElementsAre("line.centre", "line.area"));
  EXPECT_THAT(parameters("y ~ b + gaussian(x, m, 4)"), UnorderedElementsAre("b", "m"));
  EXPECT_THAT(parameters("y ~ fourier(x, 100, 1)"),
              UnorderedElementsAre("fourier.mean", "fourier.sin1", "fourier.cos1"));
  EXPECT_THAT(check(table, Model("y ~ polynomial(x, 3)")).model,
              HasSubstr("polynomial.origin = 2457050\n"));
}

// With no data to speak of, the evidence is 1 only if the cut prior is normalised again.
TEST(Shapes, AnArgumentStaysInItsRange) {
  const Fit result = fit(table_of("x,y\n1,0\n"),
                         Model("e ~ normal(0, 0.2); w ~ uniform(0, 2*pi); y ~ normal(kepler_rv(x, "
                               "3, 0, 1e-9, e, w), 1)"),
                         {.sampler = Sampler::nested});
  expect_evidence(result, -0.5 * std::log(2 * std::numbers::pi));
  EXPECT_NEAR(result.parameter("e").mean, 0.2 * std::sqrt(2 / std::numbers::pi), 0.01);
  EXPECT_NEAR(result.parameter("w").sd, 2 * std::numbers::pi / std::sqrt(12), 0.06);
}

TEST(Shapes, MisuseIsNamed) {
  for (const auto& [model, message] : std::vector<std::pair<std::string, std::string>>{
           {"y ~ voigt(x, width=1)", "voigt has no argument 'width'"},
           {"y ~ a*gaussian(x, 1, -2)", "the sigma of gaussian is -2, but must be positive"},
           {"y ~ hill(x - 1)", "the x of hill is -1"},
           {"y ~ kepler_rv(x, 3, t0=1, tp=2)", "has no use for tp"},
           {"y ~ transit(x, 3, 1, 0.1, 9, 0.2, u1=0.3)", "transit is missing its u2"},
           {"y ~ transit(x, 3, 1, 0.1, 0.5, 0, 0, 0)", "transit needs a > 1"},
           {"f(u) = a*u; y ~ f", "'f' is a function: write f(u)"},
           {"y ~ fourier(x, 3)", "needs its number of harmonics"},
           {"y ~ polynomial(x, degree=n)",
            "the degree of polynomial is a whole number from 0 to 32"},
           {"y ~ gaussian(mu, s)", "The distribution is normal(mean, sd)"},
           {"y ~ a*voight(x)", "Did you mean 'voigt'?"},
           {"f(u) = f(u) + 1; y ~ a*f(x)", "'f' depends on itself"},
           {"f(u, u) = u; y ~ a*f(x, x)", "'u' is an argument twice"},
           {"f(u, 2) = u; y ~ a*f(x, x)", "plain names"},
           {"f(u, v) = u*v; y ~ f(x)", "f is missing its v"},
           {"exp(u) = u; y ~ a*x", "'exp' is built in"},
           {"f(u) = normal(u, 1); y ~ f(a*x)", "a function gives a number"},
           {"y ~ interp(x - a, y, x)", "with no parameter"},
           {"y ~ a*interp(x*0, x, x)", "interp has two values at 0"},
           {"y ~ gp(rbf(x, length=l[site]))", "must be the same in every row"},
           {"y ~ gp(rbf(x), by=sight)", "'sight' is not a column"}}) {
    EXPECT_THAT(shape_error(model), HasSubstr(message)) << model;
  }
}

TEST(OwnFunctions, TakeArgumentsByPlaceOrNameAndHideOtherNames) {
  const std::string functions =
      "k = 10; f(x, K) = K*x + k; g(u) = f(K=u, x=u + 1)*(0 < u < 3); hill(v) = -v";
  EXPECT_THAT(curve_at("g(x) + g(2*x) + hill(1)", {1, 2}, functions), ElementsAre(27, 15));
  EXPECT_EQ(Model(Model(functions).text()).text(), Model(functions).text());
}

TEST(OwnFunctions, FitAsIfWrittenOut) {
  const Table table =
      simulate(Model("y ~ 3*exp(-x/2) + 1 + robust(0.05)"), grid_of({"x=0:9:60"})).table;
  const Fit called = fit(
      table, Model("idle(u) = u*other; decay(t, size) = size*exp(-t/tau); y ~ decay(x, a) + b"));
  const Fit written = fit(table, Model("y ~ a*exp(-x/tau) + b"));
  EXPECT_EQ(called.parameters().size(), written.parameters().size());
  EXPECT_NEAR(called.parameter("tau").mean, written.parameter("tau").mean,
              0.2 * written.parameter("tau").sd);
  EXPECT_THAT(lettering_of(called.figure("model")), HasSubstr("decay"));
  EXPECT_THAT(called.figure().caption, Not(HasSubstr("could not")));
}

TEST(OwnFunctions, CannotBeMadeToTakeForEver) {
  std::string text = "f0(u) = u\n";
  for (int i = 1; i <= 60; ++i) text += fmt::format("f{0}(u) = f{1}(u) + f{1}(u + 1)\n", i, i - 1);
  EXPECT_THAT(shape_error(text + "y ~ a*f60(x)"), HasSubstr("more than 2000000 operations"));
}

TEST(Interp, AShiftIsFoundFarFromZero) {
  const Table line =
      simulate(Model("y ~ normal(1 - lorentzian(x, 5010, 0.3)/2, 1)"), grid_of({"x=4990:5030:400"}))
          .table;
  const Table rows = simulate(Model("y ~ normal(2 - lorentzian(x, 5011.7, 0.3), 0.02)"),
                              grid_of({"x=5003:5017:100"}))
                         .table;
  for (const std::string place : {"x - shift", "x/(1 + shift/5010)"}) {
    const Fit result = fit(Table::stack({{"", rows}, {"t", line}}),
                           Model("y ~ a*interp(t.x, t.truth, " + place + ")"));
    EXPECT_TRUE(result.verdict().ok) << result.summary();
    EXPECT_NEAR(result.parameter("shift").mean, 1.7, 0.02) << place;
  }
}

TEST(Interp, JoinsPointsInAnyOrderAndStaysLevelBeyondThem) {
  const Table points = table_of("x,y\n4,0\n1,2\n1.001,NA\n1.002,3\n2,1\n2,1\n");
  const Table rows = Table().add("x", {-5, 1, 1.001, 2, 3.5, 4, 9});
  const Simulation made = simulate(Model("y ~ normal(interp(t.x, t.y, x), 1)"),
                                   Table::stack({{"t", points}, {"", rows}}));
  EXPECT_THAT(column_in(made.table.unstack().front().second, "truth"),
              testing::Pointwise(testing::DoubleNear(1e-9), {2.0, 2.0, 2.5, 1.0, 0.25, 0.0, 0.0}));
}

}  // namespace
}  // namespace inlier::test
