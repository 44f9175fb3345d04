// What the statements of a model mean, through the density and the reported values they give.
#include <cmath>
#include <numbers>
#include <random>

#include "evaluation.hpp"
#include "helpers.hpp"
#include "model/density.hpp"
#include "model/problem.hpp"

namespace inlier::test {
namespace {

constexpr const char* small_table =
    "x,Y,err,site,plate,size\n"
    "0,1.0,0.5,B,1,2\n"
    "1,2.5,0.5,A,1,3\n"
    "2,2.9,1.0,B,2,2\n"
    "3,4.4,1.0,A,2,3\n";

std::string model_error(const std::string& text, const std::string& table = small_table) {
  return error_of([&] { check(table_of(table), Model(text)); });
}

NameRoles roles(const std::string& text, const std::string& table) {
  return check(table_of(table), Model(text)).names;
}

TEST(Language, FunctionsAndOperatorsHaveTheirUsualValues) {
  const std::vector<std::pair<std::string, double>> cases = {{"-2^2", -4},
                                                             {"2**3^2", 512},
                                                             {"2^-1", 0.5},
                                                             {"8/4/2 - 1 - 1", -1},
                                                             {"(-2)^3", -8},
                                                             {"pi", std::numbers::pi},
                                                             {"exp(1)", std::numbers::e},
                                                             {"log(2)", std::numbers::ln2},
                                                             {"log10(1000)", 3},
                                                             {"log10(0.01) == -2", 1},
                                                             {"log1p(1)", std::numbers::ln2},
                                                             {"sqrt(2)", std::numbers::sqrt2},
                                                             {"abs(-3)", 3},
                                                             {"sin(pi/6)", 0.5},
                                                             {"cos(pi/3)", 0.5},
                                                             {"tan(pi/4)", 1},
                                                             {"4*atan(1)", std::numbers::pi},
                                                             {"atan2(0, -1)", std::numbers::pi},
                                                             {"tanh(log(2))", 0.6},
                                                             {"erf(1)", 0.8427007929497149},
                                                             {"logistic(log(3))", 0.75},
                                                             {"hypot(3, 4, 12)", 13},
                                                             {"min(3, 1, 2)", 1},
                                                             {"max(3, 5)", 5},
                                                             {"where(0, 1, 2)", 2},
                                                             {"1 < 2 <= 2", 1},
                                                             {"3 > 2 > 2", 0},
                                                             {"1 != 2", 1},
                                                             {"2 >= 3", 0},
                                                             {"2 and 3", 1},
                                                             {"0 or 5", 1},
                                                             {"not 1 == 1 or 0", 0}};
  std::string text = "m ~ normal(0, 1); y ~ normal(m, 1)\n";
  for (std::size_t i = 0; i < cases.size(); ++i) {
    text += "v" + std::to_string(i) + " = " + cases[i].first + "\n";
  }
  const Fit result = fit(table_of("y\n1\n"), Model(text));
  EXPECT_TRUE(result.verdict().ok);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_NEAR(result.parameters()[i + 1].mean, cases[i].second, 1e-14) << cases[i].first;
  }
}

TEST(Language, PriorJacobianAndLikelihoodAreSeparateAndNormalised) {
  const model::Problem problem(Model("s ~ log_normal(0, 1); y ~ 2*x - s*normal(1, err)").syntax(),
                               table_of(small_table));
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  const model::DensityParts parts = density_parts(problem.definition, coordinates);
  const auto at = [&](const std::vector<graph::Addend>& part) {
    return evaluate(
               simd::bind(with_gradient(*problem.definition.graph, part), problem.binding.data, 1),
               std::array{0.3})
        .value;
  };
  const auto log_normal = [](double z, double sd) {
    return -0.5 * z * z / (sd * sd) - std::log(sd * std::sqrt(2 * std::numbers::pi));
  };
  const double s = std::exp(0.3);
  EXPECT_NEAR(at(parts.log_prior), log_normal(0.3, 1) - 0.3, 1e-13);
  EXPECT_NEAR(at(parts.log_jacobian), 0.3, 1e-13);
  EXPECT_NEAR(at(parts.log_likelihood),
              log_normal(1 + s, 0.5 * s) + log_normal(0.5 + s, 0.5 * s) + log_normal(-1.1 + s, s) +
                  log_normal(-1.6 + s, s),
              1e-12);
}

TEST(Language, WholeModelsHaveTrueGradientsInEverySpace) {
  for (const std::string text : {
           "a ~ uniform(-1, 3); b ~ gamma(2, 1); c ~ truncated(normal(a, b), high=4); y ~ "
           "student_t(b + 1, a*x + c, err)",
           "m ~ flat(); t ~ half_cauchy(1); o[site] ~ normal(m + size, t); y ~ normal(o[site] - "
           "o['A']*x, err)",
           "a[site, plate] ~ uniform(0, size); p[row] ~ beta(2, 3); y ~ outliers(normal(a[site, "
           "plate], err), cauchy(0, 5), p[row])",
           "a ~ normal(0, 1); b ~ log_uniform(1, 90); require 2*a + 1 < b; y ~ normal(a*x, b); "
           "size ~ poisson(b)",
           "o[site] ~ half_normal(2); o['B'] ~ uniform(-1, 1); e[site] = o[site]*size; y ~ "
           "laplace(e[site] + e['B'], 1)",
       }) {
    SCOPED_TRACE(text);
    const model::Problem problem(Model(text).syntax(), table_of(small_table));
    std::mt19937 random(1);
    std::vector<double> position(problem.dimension());
    for (double& value : position) value = static_cast<double>(random() % 1000) / 500 - 1;
    for (const model::Space space : {model::Space::unconstrained, model::Space::non_centred}) {
      model::Coordinates coordinates(problem.definition, space);
      graph::Graph& graph = *problem.definition.graph;
      const std::vector<graph::Addend> all =
          density_parts(problem.definition, coordinates).under(model::Measure::coordinates);
      const graph::Program program =
          compile(graph, {.values = {total(graph, all)}, .gradient = differentiate(graph, all)});
      for_each_layout([&](const simd::InstructionSet& set, std::size_t width) {
        expect_true_gradient(simd::bind(program, problem.binding.data, width, set), position);
      });
    }
  }
}

TEST(Names, CaseIsIgnoredUnlessTheNameIsPlainlyAParameter) {
  const std::string table = "t,Flux,beta\n1,2,3\n2,3,4\n";
  const NameRoles period = roles("T ~ uniform(1, 9); FLUX ~ normal(sin(2*pi*t/T), 1)", table);
  EXPECT_THAT(period.columns, ElementsAre("t", "Flux"));
  EXPECT_THAT(period.parameters, ElementsAre("T"));
  EXPECT_THAT(roles("gamma ~ gamma(1, 1); flux ~ normal(gamma*T, beta)", table).columns,
              ElementsAre("t", "Flux", "beta"));
  EXPECT_THAT(model_error("a ~ flat(); flux ~ normal(a*t/T, 1)", table),
              HasSubstr("cannot determine 'a', 'T'"));
  EXPECT_THAT(roles("m ~ flat(); `F (mJy)` ~ normal(m, 1)", "F (mJy),x\n1,2\n").columns,
              ElementsAre("F (mJy)"));
  EXPECT_THAT(model_error("m ~ flat(); y ~ normal(m, 1)", "y,y\n1,2\n"),
              HasSubstr("either of two columns"));
}

TEST(ModelErrors, NameTheCauseAndThePlace) {
  const std::string prior = "a ~ normal(0, 1)\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"y ~ normal(a*o[sit], 1)", "line 2, column 14: 'sit' is not a column"},
      {"yy ~ normal(a, 1)", "uses it nowhere else. Did you mean 'Y'?"},
      {"y ~ nromal(a, 1)", "Did you mean 'normal'?"},
      {"y ~ normal(a)", "normal is missing its sd. Write normal(mean, sd)."},
      {"y ~ normal(a, 1, 2)", "too many arguments"},
      {"y ~ normal(a, sigma=1)", "no argument 'sigma'"},
      {"y ~ normal(a, -1)", "the sd of normal is -1, but must be positive"},
      {"y ~ normal(a, 1) + cauchy(0, 1)", "write mixture("},
      {"y ~ exp(normal(a, 1))", "a number is needed here"},
      {"y ~ a + poisson(3)", "cannot be shifted"},
      {"y ~ robust(a, 1, 2)", "write robust(sd)"},
      {"y ~ outliers(normal(a, 1), flat(), 0.1)", "cannot be mixed"},
      {"y ~ outliers(normal(a, 1), cauchy(0, 1), 2)", "between 0 and 1"},
      {"b ~ uniform(2, 1); y ~ normal(a, b)", "no range"},
      {"b ~ poisson(1); y ~ normal(a, b)", "continuous prior"},
      {"a ~ flat(); y ~ normal(a, 1)", "twice"},
      {"u = v; v = u; y ~ normal(a + u, 1)", "depends on itself"},
      {"b ~ normal(b, 1); y ~ normal(a + b, 1)", "depends on itself"},
      {"x ~ normal(0, 1); y ~ normal(a*x, 1)", "holds no parameter"},
      {"x = 2; y ~ normal(a*x, 1)", "'x' is a column"},
      {"b ~ normal(x, 1); y ~ normal(a + b, 1)", "write b[row]"},
      {"y - a ~ normal(0, 1)", "the left of ~"},
      {"b = a", "describes no data"},
      {"o[site] ~ normal(a, 1); y ~ normal(o, 1)", "write o[site] here"},
      {"o[site] ~ normal(a, 1); y ~ normal(o[site] + o['a'], 1)",
       "no row has site = 'a'. Did you mean 'A'?"},
      {"o[site] ~ normal(a*x, 1); y ~ normal(o[site], 1)",
       "'x' must be the same in all rows of 'B', but it differs in data.csv, line 4"},
      {"o['A'] ~ normal(a, 1); y ~ normal(o[site], 1)", "has no prior"},
      {"y ~ normal(a*(site == 'b'), 1)", "Did you mean 'B'?"},
      {"y ~ normal(a*site, 1)", "data.csv, line 2 (row 1), column 'site': 'B' is not a number"},
      {"y ~ normal(a, x)", "line 2 (row 1), where column x is 0"},
      {"y ~ poisson(exp(a))", "'y' is 2.5, but must be a whole number"},
      {"size ~ binomial(2, logistic(a))", "outside the range"},
      {"log(x) ~ normal(a, 1)", "'log(x)' is infinite"},
      {"b ~ uniform(-200, -100); size ~ negative_binomial(exp(a), b)",
       "the dispersion of negative_binomial is -1"},
      {"require x > 0; y ~ normal(a, 1)", "depends on none"},
      {"known_outliers(y > a); y ~ normal(a, 1)", "cannot hold a parameter"},
      {"known_outliers(y > 0); y ~ normal(a, 1)", "no row of data.csv is left"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(model_error(prior + text), HasSubstr(message)) << text;
  }
  EXPECT_THAT(model_error(prior + "y ~ normal(a*x, 1)", "x,y\n1,2\ninf,3\n"),
              HasSubstr("line 3 (row 2), column 'x'"));
}

TEST(ModelErrors, ADensityThatIsNowhereFiniteNamesExpressionRowAndValues) {
  const Model model(
      "a ~ uniform(5, 6); b ~ flat()\ny ~ normal(b*sqrt(7.5 - x - a) + log(2.5 - x), err)");
  const auto expected = AllOf(HasSubstr("line 2"), HasSubstr("is not a number"), HasSubstr("^^^^"),
                              HasSubstr("(row "), HasSubstr("with a = 5."));
  EXPECT_THAT(error_of([&] { fit(table_of(small_table), model); }), expected);
  EXPECT_THAT(error_of([&] { check(table_of(small_table), model); }), expected);
  EXPECT_THAT(model_error("a ~ uniform(0, 1); require a^2 > 2; y ~ normal(a, 1)"),
              HasSubstr("does not hold"));
}

TEST(ModelErrors, ModelsPastTheLimitsAreRefused) {
  std::string chain = "n0 ~ normal(0, 1)\ny ~ normal(n5000, 1)\n";
  std::string doubling = "a ~ normal(0, 1); d0 = normal(a, 1); y ~ d60\n";
  for (int i = 1; i <= 5000; ++i) {
    const std::string before = std::to_string(i - 1);
    chain.append("n").append(std::to_string(i)).append(" = n").append(before).append("\n");
    if (i <= 60) {
      doubling.append("d")
          .append(std::to_string(i))
          .append(" = mixture(d" + before)
          .append(", d" + before)
          .append(", 0.5)\n");
    }
  }
  EXPECT_THAT(model_error(chain), HasSubstr("more than 1000 operations deep"));
  EXPECT_THAT(model_error(doubling), HasSubstr("too many nested parts"));
  const Table table = Table().add("y", std::vector<double>(100'001));
  EXPECT_THAT(error_of([&] { fit(table, Model("m[row] ~ normal(0, 1); y ~ normal(m[row], 1)")); }),
              HasSubstr("the limit is 100000"));
}

TEST(Check, CountsAndExplainsDrawsThatAreNotFinite) {
  const Check sound = check(line_table(), line_model("per_point"));
  EXPECT_TRUE(sound.verdict.ok);
  EXPECT_EQ(sound.parameters, 23);
  EXPECT_EQ(sound.finite_draws, sound.draws);
  const Check half = check(table_of(small_table), Model("s ~ normal(0, 1); y ~ normal(0, s)"));
  EXPECT_FALSE(half.verdict.ok);
  EXPECT_NEAR(static_cast<double>(half.finite_draws) / static_cast<double>(half.draws), 0.5, 0.12);
  EXPECT_THAT(half.summary(), HasSubstr("the sd of normal is -"));
}

}  // namespace
}  // namespace inlier::test
