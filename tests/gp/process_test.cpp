// Gaussian processes against the textbook formulas, written out here for plain numbers.
#include <Eigen/LU>
#include <complex>
#include <format>
#include <numbers>

#include "analysis/summariser.hpp"
#include "fit/posterior.hpp"
#include "helpers.hpp"
#include "support/random.hpp"

namespace inlier::test {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::numbers::pi;

struct Row {
  double x = 0;
  double z = 0;
  double g = 0;
  double y = 0;
};
using Covariance = std::function<double(const Row&, const Row&)>;

// Unsorted, with x repeated.
std::vector<Row> some_rows(std::size_t count) {
  sampling::Random random(count, sampling::Purpose::starts);
  std::vector<Row> rows;
  for (std::size_t i = 0; i < count; ++i) {
    const double x = i % 5 == 4 ? rows[i - 2].x : 5 * random.uniform();
    rows.push_back(
        {x, random.normal(), static_cast<double>(i % 2), std::sin(2 * x) + 0.3 * random.normal()});
  }
  return rows;
}

Table table_from(const std::vector<Row>& rows) {
  Table table;
  for (const auto& [name, field] :
       {std::pair{"x", &Row::x}, {"z", &Row::z}, {"g", &Row::g}, {"y", &Row::y}}) {
    std::vector<double> cells;
    for (const Row& row : rows) cells.push_back(row.*field);
    table.add(name, cells);
  }
  return table;
}

MatrixXd matrix_of(const Covariance& kernel, const std::vector<Row>& left,
                   const std::vector<Row>& right) {
  return MatrixXd::NullaryExpr(std::ssize(left), std::ssize(right), [&](Index i, Index j) {
    return kernel(left[static_cast<std::size_t>(i)], right[static_cast<std::size_t>(j)]);
  });
}

VectorXd values_of(const std::vector<Row>& rows, const std::function<double(const Row&)>& of) {
  return matrix_of([&](const Row& row, const Row&) { return of(row); }, rows, {Row()});
}

double rbf(double r) { return std::exp(-r * r / 2); }

// Equation 23 of Foreman-Mackey et al. 2017; with a complex η it holds on both sides of Q = ½.
double sho(double lag, double period, double quality) {
  const double turn = 2 * pi * std::abs(lag) / period;
  if (quality == 0.5) return std::exp(-turn) * (1 + turn);
  const std::complex<double> eta = std::sqrt(std::complex<double>(1 - 1 / (4 * quality * quality)));
  return std::exp(-turn / (2 * quality)) *
         (std::cos(eta * turn) + std::sin(eta * turn) / (2 * quality * eta)).real();
}

// At a = 1.3, b = 0.7 and c = 2.
std::vector<std::pair<std::string, Covariance>> cases() {
  const auto of_lag = [](const std::function<double(double)>& correlation) {
    return [=](const Row& p, const Row& q) { return 1.69 * correlation(std::abs(p.x - q.x)); };
  };
  const auto periodic = [](double d) {
    return std::exp(-2 * std::pow(std::sin(pi * d / 2) / 0.7, 2));
  };
  const auto matern32 = [](double r) {
    return (1 + std::numbers::sqrt3 * r) * std::exp(-std::numbers::sqrt3 * r);
  };
  return {
      {"gp(rbf(x, amplitude=a, length=b))", of_lag([](double d) { return rbf(d / 0.7); })},
      {"gp(matern12(x, amplitude=a, length=b))",
       of_lag([](double d) { return std::exp(-d / 0.7); })},
      {"gp(matern32(x, amplitude=a, length=b))",
       of_lag([=](double d) { return matern32(d / 0.7); })},
      {"gp(matern52(x, amplitude=a, length=b))", of_lag([](double d) {
         const double r = d / 0.7;
         return (1 + std::sqrt(5) * r + 5 * r * r / 3) * std::exp(-std::sqrt(5) * r);
       })},
      {"gp(rational_quadratic(x, amplitude=a, length=b, shape=c))",
       of_lag([](double d) { return std::pow(1 + d * d / (2 * 2 * 0.49), -2); })},
      {"gp(periodic(x, amplitude=a, length=b, period=c))", of_lag(periodic)},
      {"gp(sho(x, amplitude=a, period=c, quality=b))",
       of_lag([](double d) { return sho(d, 2, 0.7); })},
      {"gp(sho(x, amplitude=a, period=c, quality=b/7))",
       of_lag([](double d) { return sho(d, 2, 0.1); })},
      {"gp(sho(x, amplitude=a, period=c, quality=0.5))",
       of_lag([](double d) { return sho(d, 2, 0.5); })},
      {"gp(rbf(x, length=c)*periodic(x, amplitude=a, length=b, period=2) + matern12(x, "
       "amplitude=a, length=1))",
       of_lag([=](double d) { return rbf(d / 2) * periodic(d) + std::exp(-d); })},
      {"gp(rbf(x, amplitude=a, length=b)) - gp(rbf(x, amplitude=a, length=b))",
       of_lag([](double d) { return 2 * rbf(d / 0.7); })},
      {"shared + shared", of_lag([](double d) { return 4 * rbf(d); })},
      {"gp(matern32(x, z, amplitude=a, length1=b, length2=c))",
       [=](const Row& p, const Row& q) {
         return 1.69 * matern32(std::hypot((p.x - q.x) / 0.7, (p.z - q.z) / 2));
       }},
      {"gp(rbf(x, z, amplitude=a, length=b))",
       [](const Row& p, const Row& q) {
         return 1.69 * rbf(std::hypot(p.x - q.x, p.z - q.z) / 0.7);
       }},
      {"z*gp(matern32(x - c*g, amplitude=a + e[g], length=b))",
       [=](const Row& p, const Row& q) {
         return p.z * q.z * (1.5 + 0.2 * p.g) * (1.5 + 0.2 * q.g) *
                matern32(std::abs(p.x - 2 * p.g - q.x + 2 * q.g) / 0.7);
       }},
  };
}

struct Likelihoods {
  Likelihoods(const std::string& model, const Table& table)
      : problem(Model(model).syntax(), table),
        coordinates(problem.definition, model::Space::unconstrained),
        posterior(problem, coordinates, model::Measure::likelihood, workers),
        density(posterior.density(1)),
        gradient(problem.dimension()) {}

  double operator()(const std::vector<double>& position) {
    double value = 0;
    density->evaluate(position.data(), &value, gradient.data());
    return value;
  }

  Workers workers;
  model::Problem problem;
  model::Coordinates coordinates;
  fitting::Posterior posterior;
  std::unique_ptr<sampling::Density> density;
  std::vector<double> gradient;
};

TEST(Process, LikelihoodAndGradientMatchTheFormulas) {
  for (const std::size_t count : {1, 15, 16, 41}) {
    const std::vector<Row> rows = some_rows(count + 1);
    for (const auto& [process, kernel] : cases()) {
      SCOPED_TRACE(process + " on " + std::to_string(rows.size()));
      Likelihoods at(
          "a ~ flat(); b ~ flat(); c ~ flat(); e[g] ~ flat(); shared = gp(rbf(x, amplitude=a, "
          "length=1))\n"
          "y ~ b*x + c + " +
              process + " + normal(0, e[g]*(1 + x))",
          table_from(rows));
      std::vector position = {1.3, 0.7, 2.0, 0.2, 0.4};
      MatrixXd covariance = matrix_of(kernel, rows, rows);
      covariance.diagonal() +=
          values_of(rows, [](const Row& r) { return std::pow((0.2 + 0.2 * r.g) * (1 + r.x), 2); });
      const VectorXd residuals = values_of(rows, [](const Row& r) { return r.y - 0.7 * r.x - 2; });
      const double expected = -0.5 * (residuals.dot(covariance.inverse() * residuals) +
                                      std::log((2 * pi * covariance).determinant()));
      EXPECT_NEAR(at(position), expected, 1e-8);
      const std::vector<double> gradient = at.gradient;
      for (std::size_t i = 0; i < position.size(); ++i) {
        position[i] += 1e-5;
        const double above = at(position);
        position[i] -= 2e-5;
        EXPECT_NEAR(gradient[i], (above - at(position)) / 2e-5, 1e-5 * (1 + std::abs(gradient[i])));
        position[i] += 1e-5;
      }
    }
  }
}

// A fixed kernel is solved by its eigenvectors, unless it is made to seem to hold a parameter.
TEST(Process, AFixedKernelGivesTheSameAsAFreeOne) {
  std::vector<Row> rows = some_rows(41);
  for (const std::string noise :
       {"normal(0, hypot(0.1 + z, b))", "normal(0, 0.3)", "normal(0, b/10000)",
        "outliers(normal(0, hypot(0.1 + z, b)), normal(c, 50*b), 0.01)",
        "outliers(normal(0, b), cauchy(0, 9*c), 0.01)"}) {
    SCOPED_TRACE(noise);
    const bool has_outliers = noise.starts_with("outliers");
    if (has_outliers) std::tie(rows[3].y, rows[4].y, rows[20].y) = std::tuple(60, -45, -999'999);
    const std::vector position = {1.3, 0.7, 2.0};
    std::vector<std::vector<double>> found;
    for (const char* length : {"1", "where(a > 0, 1, 2)"}) {
      Likelihoods at(std::format("a ~ flat(); b ~ flat(); c ~ flat()\n"
                                 "y ~ a*x + b*c + gp(rbf(x, amplitude=2, length={})) + {}",
                                 length, noise),
                     table_from(rows));
      sampling::Random random(1, sampling::Purpose::starts);
      for (int i = 0; i < 3 && has_outliers; ++i)
        at.density->sweep(position.data(), random, /*kept=*/false);
      const double value = at(position);
      found.emplace_back(at.gradient).push_back(value);
    }
    for (std::size_t i = 0; i < found[0].size(); ++i)
      EXPECT_NEAR(found[0][i], found[1][i], 1e-8 * (1 + std::abs(found[1][i]))) << i;
  }
}

TEST(Process, ExtremeValuesGiveTheirLimits) {
  const std::vector<Row> rows = {{0, 0, 0, 1}, {1, 0, 0, 2}, {3, 0, 0, -1}};
  for (const std::string kernel : {"rbf", "matern12", "matern32", "matern52"}) {
    Likelihoods at(
        "l ~ flat(); s ~ flat(); y ~ gp(" + kernel + "(x, amplitude=1, length=l)) + normal(0, s)",
        table_from(rows));
    // Independent rows of variance 2, and then one shared offset.
    EXPECT_NEAR(at({1e-200, 1}), -0.5 * (6.0 / 2 + 3 * std::log(4 * pi)), 1e-12) << kernel;
    EXPECT_NEAR(at({1e100, 1}), -0.5 * (6 - 1 + std::log(4) + 3 * std::log(2 * pi)), 1e-12)
        << kernel;
    EXPECT_TRUE(std::isfinite(at({1e100, 1e-100}))) << kernel;
    EXPECT_TRUE(std::isnan(at({-1, 1}))) << kernel;
    EXPECT_TRUE(std::isnan(at({1, -1}))) << kernel;
  }
}

// With the kernel fixed and a normal prior on the slope, everything is jointly normal.
class ConjugateProcess : public testing::Test {
 protected:
  static double slow(const Row& p, const Row& q) { return 0.25 * p.x * q.x + rbf((p.x - q.x) / 3); }
  static double both(const Row& p, const Row& q) {
    return slow(p, q) + 0.64 * rbf((p.x - q.x) / 0.5);
  }

  [[nodiscard]] std::pair<VectorXd, MatrixXd> conditional(const Covariance& kernel) const {
    const MatrixXd cross = matrix_of(kernel, targets_, rows_);
    const MatrixXd gain = cross * covariance_.inverse();
    return {gain * y_, matrix_of(kernel, targets_, targets_) - gain * cross.transpose()};
  }

  std::vector<Row> rows_ = some_rows(20);
  std::vector<Row> targets_ = {{-1}, {2}, {2.1}, {2.1}, {7}};
  VectorXd y_ = values_of(rows_, [](const Row& row) { return row.y; });
  MatrixXd covariance_ = matrix_of(both, rows_, rows_) + 0.09 * MatrixXd::Identity(20, 20);
  Model model_{
      "m ~ normal(0, 0.5); trend = m*x + gp(rbf(x, amplitude=1, length=3))\n"
      "y ~ normal(trend + gp(rbf(x, amplitude=0.8, length=0.5)), 0.3)"};
};

TEST_F(ConjugateProcess, PredictsTheCurveItsPartsAndNewPoints) {
  const Fit result = fit(table_from(rows_), model_, {.draws = 4000});
  for (const auto& [term, kernel] :
       {std::pair<std::string, Covariance>{"", both}, {"trend", slow}}) {
    const auto [mean, covariance] = conditional(kernel);
    const Prediction found = result.predict(table_from(targets_), {.term = term, .draws = 2000});
    const auto sd = [&](std::size_t i) {
      return std::sqrt(covariance.diagonal()[static_cast<Index>(i)]);
    };
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const double centre = mean[static_cast<Index>(i)];
      EXPECT_NEAR(found.mean[i], centre, 0.04 * sd(i));
      EXPECT_NEAR(found.sd[i], sd(i), 0.02 * sd(i));
      EXPECT_NEAR(found.low[i], centre - 1.6449 * sd(i), 0.07 * sd(i));
      const double wider = std::hypot(sd(i), 0.3);
      if (term.empty()) {
        EXPECT_NEAR(found.new_high[i], centre + 1.6449 * wider, 0.07 * wider);
      } else {
        EXPECT_TRUE(std::isnan(found.new_high[i]));
      }
    }
    // Only joint draws make neighbours move together.
    std::vector<double> steps;
    for (const std::vector<double>& curve : found.draws) {
      steps.push_back(curve[2] - curve[1]);
      EXPECT_NEAR(curve[2], curve[3], 1e-4);
    }
    const double expected = std::sqrt(covariance(1, 1) + covariance(2, 2) - 2 * covariance(1, 2));
    EXPECT_NEAR(analysis::spread(steps).sd, expected, 0.06 * expected);
    EXPECT_NEAR(analysis::spread(steps).mean, mean[2] - mean[1], 0.1 * expected);
  }
}

TEST_F(ConjugateProcess, EvidenceAndLeaveOneOutAreExact) {
  const Comparison found = compare(table_from(rows_), std::array{model_, model_});
  const MatrixXd precision = covariance_.inverse();
  const VectorXd alpha = precision * y_;
  const Evidence evidence = found.models[0].fit.evidence().value_or(Evidence());
  EXPECT_NEAR(evidence.log_z,
              -0.5 * (y_.dot(alpha) + std::log((2 * pi * covariance_).determinant())), 0.03);
  for (Index i = 0; i < y_.size(); ++i) {
    EXPECT_NEAR(
        found.models[0].loo.by_row[static_cast<std::size_t>(i)],
        0.5 * (std::log(precision(i, i) / (2 * pi)) - alpha[i] * alpha[i] / precision(i, i)), 0.02);
  }
}

TEST(Process, AnUndefinedRowSparesTheOthersDraws) {
  const Fit result =
      fit(table_from(some_rows(9)),
          Model("a ~ half_normal(1); y ~ gp(rbf(log(x), amplitude=a, length=1)) + normal(0, 1)"));
  const Prediction found = result.predict(Table().add("x", {-1, 1, 2}), {.draws = 1});
  EXPECT_TRUE(std::isnan(found.draws[0][0]));
  EXPECT_TRUE(std::isfinite(found.draws[0][2]));
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("not finite")));
}

TEST(Process, MisuseIsNamed) {
  const Table table = table_from(some_rows(6));
  const auto complaint_of = [](const Table& rows, const std::string& right) {
    const Model model(
        "a ~ half_normal(1); k = rbf(x, amplitude=a, length=1); n = normal(0, 1); y ~ " + right);
    return error_of([&] { fit(rows, model); });
  };
  for (const auto& [right, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"gp(a) + n", "gp takes one kernel"},
           {"k + n", "inside gp"},
           {"gp(k) + split_normal(0, 1, 2)", "must be normal"},
           {"gp(k) + outliers(uniform(-1, 1), normal(0, 9), 0.1)", "must be normal"},
           {"exp(gp(k)) + n", "can only be scaled"},
           {"gp(k)*gp(k) + n", "gp(k1*k2)"},
           {"gp(2*k) + n", "amplitude="},
           {"gp(rbf(x, a, 1)) + n", "all else by name"},
           {"gp(rbf(x, amplitude=a, lenght=1)) + n", "no argument 'lenght'"},
           {"gp(rbf(x, amplitude=a, length=z)) + n", "the same in every row"},
           {"gp(rbf(x, amplitude=a, length=0)) + n", "the length of rbf"},
           {"gp(rbf(log(g), amplitude=a, length=1)) + n", "row 1"},
           {"gp(sho(x, z, amplitude=a, period=1, quality=1)) + n", "one input"},
           {"f + n; z ~ f + n; f = gp(k)", "two observations"},
       }) {
    EXPECT_THAT(complaint_of(table, right), HasSubstr(complaint)) << right;
  }
}

}  // namespace
}  // namespace inlier::test
