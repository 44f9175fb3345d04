// Outliers beside a Gaussian process, against enumeration, quadrature and a long reference run.
#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <nlohmann/json.hpp>
#include <numbers>

#include "helpers.hpp"
#include "support/random.hpp"

namespace inlier::test {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::numbers::pi;

double normal(double error, double sd) {
  return std::exp(-0.5 * std::pow(error / sd, 2)) / (sd * std::sqrt(2 * pi));
}
double student(double error, double nu, double scale) {
  return std::exp(std::lgamma((nu + 1) / 2) - std::lgamma(nu / 2)) / (scale * std::sqrt(nu * pi)) *
         std::pow(1 + std::pow(error / scale, 2) / nu, -(nu + 1) / 2);
}

// The rows are at 0, 1, 2, …. A second input that never changes calls for the dense solver.
Table table_with(const VectorXd& y) {
  const VectorXd x = VectorXd::LinSpaced(y.size(), 0, static_cast<double>(y.size() - 1));
  return Table()
      .add("x", {x.begin(), x.end()})
      .add("y", {y.begin(), y.end()})
      .add("z", std::vector<double>(static_cast<std::size_t>(y.size())));
}

/// Sums over a posterior, in which `p` is the one parameter.
struct Exact {
  explicit Exact(Index rows) : bad(ArrayXd::Zero(rows)), curve(bad), squares(bad) {}

  void add(double weight, double p) {
    z += weight;
    first += weight * p;
    second += weight * p * p;
  }

  void expect(const Fit& fit) const {
    EXPECT_TRUE(fit.verdict().ok) << fit.summary();
    const double sd = std::sqrt(second / z - std::pow(first / z, 2));
    EXPECT_NEAR(fit.parameter("p").mean, first / z, 0.1 * sd);
    EXPECT_NEAR(fit.parameter("p").sd, sd, 0.1 * sd);
    EXPECT_NEAR(evidence_of(fit).log_z, std::log(z), 4 * evidence_of(fit).error + 0.002);
    EXPECT_LT(evidence_of(fit).error, 0.04);
    const RowEstimates& rows = fit.observations().front();
    const Prediction again = fit.predict_fitted();
    for (Index i = 0; i < bad.size(); ++i) {
      const auto row = static_cast<std::size_t>(i);
      const double spread = std::sqrt(squares[i] / z - std::pow(curve[i] / z, 2));
      EXPECT_NEAR(rows.outlier_probability[row], bad[i] / z, 0.035) << row;
      EXPECT_NEAR(rows.curve[row], curve[i] / z, 0.1 * spread) << row;
      EXPECT_NEAR(rows.curve_sd[row], spread, 0.1 * spread) << row;
      EXPECT_NEAR(again.mean[row], curve[i] / z, 0.15 * spread) << row;
      EXPECT_NEAR(again.sd[row], spread, 0.15 * spread) << row;
    }
  }

  double z = 0;
  double first = 0;
  double second = 0;
  ArrayXd bad, curve, squares;
};

const Options careful{.ess = 3000, .evidence = true, .evidence_error = 0.03};

// Outliers have an offset, and the curve a level p ~ normal(0, 1) that integrates out exactly.
TEST(ProcessOutliers, TwelveRowsMatchAll4096IndicatorSets) {
  const VectorXd y{{0.3, 0.9, 1.2, 3.1, 0.7, 0.1, 0.4, -1.0, -0.9, 1.4, 1.1, 0.6}};
  const MatrixXd kernel = MatrixXd::NullaryExpr(12, 12, [](Index i, Index j) {
    return 1 + std::exp(-static_cast<double>(std::abs(i - j)) / 9);
  });
  Exact exact(12);
  ArrayXd inverse_loo = ArrayXd::Zero(12);
  for (unsigned set = 0; set < 4096; ++set) {
    const ArrayXd bad = ArrayXd::NullaryExpr(12, [&](Index i) { return (set >> i) & 1U; });
    const VectorXd residuals = y.array() - 1.5 * bad;
    const Eigen::LLT<MatrixXd> factor(kernel + MatrixXd((0.04 + 0.96 * bad).matrix().asDiagonal()));
    const MatrixXd precision = factor.solve(MatrixXd::Identity(12, 12));
    const VectorXd pulls = precision * residuals;
    const double weight = (0.8 - 0.6 * bad).prod() * std::exp(-0.5 * residuals.dot(pulls)) /
                          (factor.matrixLLT().diagonal() * std::sqrt(2 * pi)).prod();
    exact.add(weight, pulls.sum());
    exact.second += weight * (1 - precision.sum());
    const ArrayXd curve = kernel * pulls;
    exact.bad += weight * bad;
    exact.curve += weight * curve;
    exact.squares +=
        weight * (curve.square() + (kernel - kernel * precision * kernel).diagonal().array());
    // Summed over the sets, these give the density of the other rows.
    const ArrayXd sds = precision.diagonal().array().rsqrt();
    inverse_loo += weight / (pulls.array() * sds.square()).binaryExpr(sds, &normal);
  }
  const auto model = [](const std::string& inputs) {
    return Model(
        fmt::format("p ~ normal(0, 1); y ~ p + gp(matern12({}, amplitude=1, length=9)) + "
                    "outliers(normal(0, 0.2), normal(1.5, 1), 0.2)",
                    inputs));
  };
  const Comparison found = compare(table_with(y), std::array{model("x"), model("x, z")}, careful);
  for (const Comparison::Entry& entry : found.models) {
    exact.expect(entry.fit);
    EXPECT_NEAR(entry.loo.elpd, (exact.z / inverse_loo).log().sum(), 0.3);
  }
}

// Where no row is in doubt, a uniform fraction has a beta posterior.
TEST(ProcessOutliers, TheFractionIsExactFromNoOutliersToNearlyAll) {
  constexpr Index rows = 200;
  const Model model(
      "f ~ uniform(0, 1); y ~ gp(matern12(x, amplitude=0.1, length=9)) + "
      "outliers(normal(0, 0.1), normal(50, 0.1), f)");
  for (const Index bad : {0, 3, 40, 199}) {
    SCOPED_TRACE(bad);
    const VectorXd y = VectorXd::NullaryExpr(rows, [&](Index i) { return i < bad ? 50 : 0; });
    const Fit found = fit(table_with(y), model, {.ess = 3000});
    const double mean = static_cast<double>(bad + 1) / (rows + 2);
    const double sd = std::sqrt(mean * (1 - mean) / (rows + 3));
    EXPECT_TRUE(found.verdict().ok);
    EXPECT_NEAR(found.parameter("f").mean, mean, 0.08 * sd);
    EXPECT_NEAR(found.parameter("f").sd, sd, 0.1 * sd);
  }
}

struct Noise {
  std::string name;
  std::string text;
  std::function<double(double error, double p)> good;
  std::function<double(double error, double p)> bad = [](double, double) { return 0; };
  double run = 0;  ///< The height of five adjacent rows.
};
std::ostream& operator<<(std::ostream& out, const Noise& noise) { return out << noise.name; }

// A Matérn-1/2 process is a Markov chain, so on a grid of its values the forward and backward
// recursions are exact for any noise. The parameter is uniform from 1 to 5.
Exact by_quadrature(const VectorXd& y, const Noise& noise, double length) {
  const ArrayXd grid = ArrayXd::LinSpaced(161, -4, 4);
  const double step = grid[1] - grid[0];
  const double memory = std::exp(-1 / length);
  const MatrixXd moves = MatrixXd::NullaryExpr(grid.size(), grid.size(), [&](Index to, Index from) {
    return step * normal(grid[to] - memory * grid[from], std::sqrt(1 - memory * memory));
  });
  Exact exact(y.size());
  constexpr int values = 24;
  for (int k = 0; k < values; ++k) {
    const double p = 1 + 4 * (k + 0.5) / values;
    const auto on_grid = [&](const auto& density) {
      return Eigen::ArrayXXd(MatrixXd::NullaryExpr(
          grid.size(), y.size(), [&](Index j, Index i) { return density(y[i] - grid[j], p); }));
    };
    const Eigen::ArrayXXd bad = on_grid(noise.bad);
    const Eigen::ArrayXXd both = on_grid(noise.good) + bad;
    Eigen::ArrayXXd earlier = both;
    earlier.col(0) = grid.unaryExpr([&](double f) { return step * normal(f, 1) / values; });
    for (Index i = 1; i < y.size(); ++i) {
      earlier.col(i) = moves * (earlier.col(i - 1) * both.col(i - 1)).matrix();
    }
    ArrayXd later = ArrayXd::Ones(grid.size());
    for (Index i = y.size(); i-- > 0;) {
      const ArrayXd weights = earlier.col(i) * both.col(i) * later;
      exact.bad[i] += (earlier.col(i) * bad.col(i) * later).sum();
      exact.curve[i] += (weights * grid).sum();
      exact.squares[i] += (weights * grid.square()).sum();
      if (i == 0) exact.add(weights.sum(), p);
      later = moves.transpose() * (later * both.col(i)).matrix();
    }
  }
  return exact;
}

using AnyNoise = testing::TestWithParam<Noise>;

TEST_P(AnyNoise, MatchesQuadratureWithBothSolvers) {
  const Noise& noise = GetParam();
  sampling::Random random(3, sampling::Purpose::starts);
  VectorXd y = VectorXd::NullaryExpr(30, [&](Index i) {
    return 0.5 * std::sin(0.2 * static_cast<double>(i)) + 0.1 * random.normal();
  });
  y[4] += 0.7;
  y[25] += 6;
  y.segment(12, 5).array() += noise.run;
  const Exact exact = by_quadrature(y, noise, 60);
  if (noise.run > 0) {
    // The run is as likely to be signal as not, so sweeps must turn it as a whole.
    EXPECT_NEAR(exact.bad[14] / exact.z, 0.5, 0.35);
  }
  for (const std::string inputs : {"x", "x, z"}) {
    SCOPED_TRACE(inputs);
    exact.expect(fit(
        table_with(y),
        Model(fmt::format("p ~ uniform(1, 5); y ~ gp(matern12({}, amplitude=1, length=60)) + {}",
                          inputs, noise.text)),
        careful));
  }
}

double good(double error, double /*p*/) { return 0.9 * normal(error, 0.1); }
double wide(double error, double p) { return 0.1 * student(error, 1, 0.5 * p); }

INSTANTIATE_TEST_SUITE_P(
    ProcessOutliers, AnyNoise,
    testing::Values(
        Noise{"Student", "student_t(p, 0, 0.1)",
              [](double error, double p) { return student(error, p, 0.1); }},
        Noise{"Laplace", "laplace(0, 0.2*p)",
              [](double error, double p) {
                return std::exp(-std::abs(error) / (0.2 * p)) / (0.4 * p);
              }},
        Noise{"Cauchy", "outliers(normal(0, 0.1), cauchy(0, 0.5*p), 0.1)", good, wide},
        Noise{"RunOfFive", "outliers(normal(0, 0.1), cauchy(0, 0.5*p), 0.1)", good, wide, 1.15},
        Noise{"Background", "outliers(normal(0, 0.1), uniform(-10, 10*p), 0.1)", good,
              [](double error, double p) { return error < 10 * p ? 0.01 / (1 + p) : 0; }},
        Noise{"OneSided", "outliers(normal(0, 0.1), log_normal(log(p), 1.5), 0.1)", good,
              [](double error, double p) {
                return error > 0 ? 0.1 * normal(std::log(error / p), 1.5) / error : 0;
              }}),
    testing::PrintToStringParamName());

using Reference = testing::TestWithParam<std::string>;

TEST_P(Reference, TheExampleMatchesALongGibbsRun) {
  const nlohmann::json known =
      nlohmann::json::parse(contents(in_project("examples/gp/outliers.json")))[GetParam()];
  const Fit found = fit(gp_table(), gp_model("outliers_" + GetParam()),
                        {.evidence = true, .evidence_error = 0.03});
  EXPECT_TRUE(found.verdict().ok);
  EXPECT_NEAR(evidence_of(found).log_z, known["log_z"], 0.1);
  for (const auto& [name, moments] : known["parameters"].items()) {
    const double sd = moments["sd"];
    EXPECT_NEAR(found.parameter(name).mean, moments["mean"], 0.15 * sd) << name;
    EXPECT_NEAR(found.parameter(name).sd, sd, 0.15 * sd) << name;
  }
  const RowEstimates& rows = found.observations().front();
  EXPECT_THAT(rows.outlier_probability,
              testing::Pointwise(testing::DoubleNear(0.05),
                                 known["outlier_probability"].get<std::vector<double>>()));
  EXPECT_THAT(rows.curve, testing::Pointwise(testing::DoubleNear(0.06),
                                             known["curve_mean"].get<std::vector<double>>()));
}

INSTANTIATE_TEST_SUITE_P(ProcessOutliers, Reference,
                         testing::Values("rbf", "matern12", "matern32"));

}  // namespace
}  // namespace inlier::test
