// Errors in the inputs, and limits, against their densities written out.
#include <Eigen/Dense>
#include <cmath>
#include <numbers>

#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

using std::numbers::pi;

// With no parameter, the evidence is the likelihood.
double log_likelihood(const std::string& table, const std::string& model) {
  return evidence_of(compare(table_of(table), std::array{Model(model), Model(model)}).models[0].fit)
      .log_z;
}

double log_normal_density(const Eigen::VectorXd& offset, const Eigen::MatrixXd& covariance) {
  return -0.5 * (offset.dot(covariance.inverse() * offset) +
                 std::log((2 * pi * covariance).determinant()));
}

double below(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }
double normal_density(double z) { return std::exp(-0.5 * z * z) / std::sqrt(2 * pi); }

// Kelly (2007), equation 16.
TEST(Measured, ALineIsExact) {
  const double slope = -1.7;
  const double spread = 2;
  const double shared = slope * spread * spread + 0.6 * 0.8 * 0.5;
  const Eigen::Matrix2d covariance{{spread * spread + 0.8 * 0.8, shared},
                                   {shared, std::pow(slope * spread, 2) + 0.5 * 0.5}};
  EXPECT_NEAR(log_likelihood("x,y,dx,dy,r\n3.1,-2,0.8,0.5,0.6\n",
                             "y ~ normal(-1.7*measured(x, dx, rho=r, mean=1, sd=2) + 0.4, dy)"),
              log_normal_density(Eigen::Vector2d(3.1 - 1, -2 - (slope + 0.4)), covariance), 1e-10);
}

TEST(Measured, TwoCorrelatedInputsAreExact) {
  // Each of u, v and y as a sum of five independent standard normals.
  const Eigen::MatrixXd parts{
      {2, 0, 0.3, 0, 0}, {2 * 0.5, 1.5, 0, 0.7, 0}, {3 * 2 - 2 * 0.5, -1.5, 0, 0, 0.4}};
  EXPECT_NEAR(
      log_likelihood(
          "u,v,y\n1,2,0.5\n",
          "a = measured(u, 0.3, mean=0, sd=2); b = measured(v, 0.7, mean=1 + 0.5*a, sd=1.5)\n"
          "y ~ 3*a - b + normal(0, 0.4)"),
      log_normal_density(Eigen::Vector3d(1, 2 - 1, 0.5 + 1), parts * parts.transpose()), 1e-10);
}

TEST(Measured, AMixedPopulationGivesTheMeanAndVarianceOfQuadrature) {
  Eigen::Array3d sums = Eigen::Array3d::Zero();
  for (int i = 0; i < 20'000; ++i) {
    const double t = -10 + i * 0.001;
    const double population =
        0.7 * normal_density((t - 1) / 2) / 2 + 0.3 * normal_density((t - 7) / 4) / 4;
    sums += 0.001 * population * normal_density(3 - t) * Eigen::Array3d(1, t, t * t);
  }
  const double mean = sums[1] / sums[0];
  const double sd = std::sqrt(4 * (sums[2] / sums[0] - mean * mean) + 0.25);
  EXPECT_NEAR(log_likelihood("x,y\n3,5\n",
                             "y ~ normal(2*measured(x, 1, mean=1, sd=2, shape=mixture(normal(0, "
                             "1), normal(3, 2), 0.3)), 0.5)"),
              std::log(sums[0] * normal_density((5 - 2 * mean) / sd) / sd), 1e-8);
}

TEST(Measured, ASmoothCurveAgreesWithQuadrature) {
  double sum = 0;
  for (int i = 0; i < 4000; ++i) {
    const double t = -2 + i * 0.002;
    sum += 0.002 * normal_density((t - 1) / 3) / 3 * normal_density((2 - t) / 0.1) / 0.1 *
           normal_density((2.9 - std::exp(t / 2)) / 0.2) / 0.2;
  }
  EXPECT_NEAR(
      log_likelihood("x,y\n2,2.9\n", "y ~ exp(measured(x, 0.1, mean=1, sd=3)/2) + normal(0, 0.2)"),
      std::log(sum), 0.02);
}

TEST(Measured, AnInputThatFollowsAnotherKeepsBothSlopes) {
  Simulated rows(1, 1500, 10, [](double z) { return z; }, 1.5);
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t i = 0; i < rows.x.size(); ++i) {
    x.push_back(rows.y[i] + rows.random.normal());
    y.push_back(2 * rows.y[i] - rows.x[i] + rows.random.normal());
  }
  const Fit found = fit(Table().add("z", rows.x).add("x", x).add("y", y),
                        Model("y ~ normal(a*measured(x, 1) + b*z + c, 1)"));
  EXPECT_NEAR(found.parameter("a").mean, 2, 0.12);
  EXPECT_NEAR(found.parameter("b").mean, -1, 0.14);
}

TEST(Measured, SharpCurvatureIsAProblem) {
  Simulated rows(2, 80, 20, [](double x) { return std::sin(x); }, 0.05);
  for (double& x : rows.x) x += 0.8 * rows.random.normal();
  EXPECT_THAT(
      fit(rows.table(), Model("y ~ normal(a*sin(measured(x, 0.8)), 0.05)")).verdict().problems,
      testing::Contains(HasSubstr("bends too much")));
}

TEST(Limits, CountAsTheChanceOfLyingBeyond) {
  const double expected = std::log(below(-0.35) * below(-1) * normal_density(0.5) / 2);
  EXPECT_NEAR(log_likelihood("y\n<0.3\n>= 3\n2\n", "y ~ normal(1, 2)"), expected, 1e-12);
  EXPECT_NEAR(log_likelihood("n;y\n1;≤0,3\n2;>3\n3;2,0\n", "-y ~ normal(-1, 2)"), expected, 1e-12);
  EXPECT_NEAR(log_likelihood("y,f\n0.3,1\n3,2\n2,0\n",
                             "y ~ 1 + censored(normal(0, 2), upper=f == 1, lower=f == 2)"),
              expected, 1e-12);
  EXPECT_NEAR(log_likelihood("y\n<2\n>=2\n", "y ~ poisson(3)"),
              std::log(4 * std::exp(-3) * (1 - 4 * std::exp(-3))), 1e-12);
}

TEST(Limits, CanBeOutliers) {
  const Model model("y ~ outliers(normal(0, 1), cauchy(0, 5), 0.1)");
  const Fit found = compare(table_of("y\n<-3\n<3\n"), std::array{model, model}).models[0].fit;
  for (const auto& [row, limit] : {std::pair{0U, -3.0}, {1U, 3.0}}) {
    const double bad = 0.1 * (0.5 + std::atan(limit / 5) / pi);
    EXPECT_NEAR(found.outlier_probability()[row], bad / (bad + 0.9 * below(limit)), 1e-12);
  }
}

TEST(Limits, NeedNoErrorAndSurviveSavingAndDrawing) {
  const Fit found =
      fit(table_of("x,y,dy,dx\n1,<3,,0.1\n2,4.2,0.3,0.1\n3,5.9,0.2,0.2\n4,8.1,0.3,0.1\n5,9.8,0.3,0."
                   "1\n6,>11,0,0.1\n"));
  EXPECT_THAT(found.used(), testing::Each(true));
  const Scratch scratch;
  found.save(scratch / "fit");
  const Fit loaded = Fit::load(scratch / "fit");
  EXPECT_EQ(loaded.summary(), found.summary());
  EXPECT_EQ(loaded.figure().svg(), found.figure().svg());
  EXPECT_THAT(lettering_of(found.figure()), HasSubstr("limit"));
  EXPECT_NEAR(loaded.predict(Table().add("x", {10})).mean[0], 19, 2);
}

TEST(Limits, AreCarriedThroughALogarithmWithTheirErrors) {
  const Fit found =
      fit(table_of("x,y,dy\n0,<1.5,\n1,2.8,0.3\n2,7.2,0.7\n3,21,2\n4,53,5\n5,150,15\n"),
          Model("log(y) ~ a*x + b"));
  EXPECT_THAT(found.model().text(), HasSubstr("error_or(dy/y, 0.0972)"));
  EXPECT_NEAR(found.parameter("a").median, 1, 0.05);
}

TEST(MeasuredAndLimits, MisuseIsNamed) {
  const Table table = table_of("x,y,z,k\n1,2,<1,1\n2,3.2,2,4\n3,3.9,3,2\n4,5.5,4,6\n");
  for (const auto& [model, message] : std::vector<std::pair<std::string, std::string>>{
           {"y ~ gp(rbf(measured(x, 0.1)))", "in or beside a Gaussian process"},
           {"k ~ poisson(a*measured(x, 0.1))", "needs noise that is normal"},
           {"y ~ normal(a*measured(x, 0.1, rho=0.5), s)", "quoted error of y"},
           {"y ~ normal(a*measured(x, 0.1, rho=1.5), 1)", "between -1 and 1"},
           {"y ~ normal(a*measured(x, 2 - x), 1)", "zero or more"},
           {"t = measured(x, 1); y ~ normal(a*t, 1); k ~ normal(a*t, 1)", "two observations"},
           {"y ~ a*z", "only a limit"},
           {"z ~ gp(rbf(x))", "limits cannot be fitted with a Gaussian process"},
           {"y ~ censored(a*x, upper=x > 1, lower=x > 3)", "both an upper and a lower limit"},
           {"y ~ censored(normal(a*x, 1), upper=y < a)", "cannot hold a parameter"}}) {
    const Model written(model);
    EXPECT_THAT(error_of([&] { fit(table, written); }), HasSubstr(message)) << model;
  }
}

}  // namespace
}  // namespace inlier::test
