// Several tables in one fit, a known covariance, and a process for each group.
#include <fmt/format.h>

#include <Eigen/Dense>
#include <cmath>
#include <numbers>
#include <sstream>

#include "helpers.hpp"

namespace inlier::test {
namespace {

constexpr const char* shared_slope =
    "a ~ flat(); u.y ~ a*u.x + outliers(normal(0, 1), normal(0, 50), 0.01)\n"
    "v.z ~ a*v.x + outliers(normal(0, 2), normal(0, 50), 0.01)";

Table two_tables() {
  return Table::stack({{"u", table_of("x,y\n1,2\n2,4\n3,\n4,8\n")},
                       {"v", table_of("x,z,flag\n5,10,0\n6,90,0\n7,14,1\n")}});
}

std::string json_of(const Fit& result) {
  std::ostringstream out;
  result.write_json(out);
  return out.str();
}

TEST(SeveralTables, ShareAParameterAndKeepTheirOwnRows) {
  const Fit result = fit(two_tables(), Model(shared_slope), {.ess = 4000});
  EXPECT_NEAR(result.parameter("a").median, 2, 0.015);
  EXPECT_NEAR(result.parameter("a").q84 - 2, 1 / std::sqrt(21 + 74 / 4.0), 0.015);
  EXPECT_THAT(json_of(result),
              AllOf(HasSubstr(R"("outliers":[{"row":2,"probability":1.0,"observation":"v.z"}])"),
                    HasSubstr(R"("rows":4,"used":3,"skipped":[3]},{"name":"v")")));
  EXPECT_THAT(result.summary(),
              HasSubstr("3 of 4 rows used; 1 skipped for missing values (row 3)\nv = "));

  const Prediction second = result.predict(Table().add("v.x", {10}));
  EXPECT_EQ(second.observation, "v.z");
  EXPECT_NEAR(second.mean[0], 20, 0.2);
  EXPECT_EQ(result.predict(Table().add("x", {10}), {.observation = "v"}).new_high, second.new_high);
  EXPECT_EQ(result.predict_fitted({.observation = "v.z"}).mean.size(), 3);
}

TEST(SeveralTables, AreSavedWhole) {
  const Scratch scratch;
  const Fit result = fit(two_tables().where("v.flag == 0"), Model(shared_slope));
  EXPECT_EQ(result.used(), std::vector({true, true, false, true, true, true, false}));
  result.save(scratch / "fit");
  const Fit reopened = Fit::load(scratch / "fit");
  EXPECT_EQ(json_of(reopened), json_of(result));
  EXPECT_EQ(reopened.figure().svg(), result.figure().svg());
  EXPECT_THAT(contents(scratch / "fit/points.csv"), HasSubstr("\n2,,,6,90,"));
}

TEST(SeveralTables, EachFindsItsOwnErrors) {
  const Table tables = Table::stack({{"u", table_of("x,y,e_y\n1,2,1\n2,4,1\n4,9,1\n")},
                                     {"v", table_of("x,y,err\n5,10,2\n6,13,2\n7,14,2\n")}});
  EXPECT_THAT(check(tables, Model("u.y ~ a*u.x; v.y ~ a*v.x")).model,
              AllOf(HasSubstr("hypot(u.e_y,"), HasSubstr("hypot(v.err,")));
}

TEST(SeveralTables, SlipsAreNamed) {
  const auto complaint = [](const std::string& model) {
    return error_of([&] { check(two_tables(), Model(model)); });
  };
  EXPECT_THAT(complaint("u.y ~ a*x"), HasSubstr("write u.x for the column"));
  EXPECT_THAT(complaint("u.y ~ a*u.xx"), HasSubstr("'u.xx' is not a column"));
  EXPECT_THAT(complaint("u.y ~ a*v.x"), HasSubstr("no row in common"));
  EXPECT_THAT(complaint("v.z ~ normal(a*v.x, v.flag)"), HasSubstr("line 2 (row 1)"));
  EXPECT_THAT(error_of([] { (void)two_tables().where("u.x > v.x"); }),
              HasSubstr("one --where for each"));
  EXPECT_THAT(error_of([] { Table::stack({{"a b", line_table()}}); }),
              HasSubstr("cannot be named"));
  EXPECT_THAT(error_of([] { Table::stack({{"a", line_table()}, {"A", line_table()}}); }),
              HasSubstr("two tables are named"));
}

class KnownCovariance : public testing::Test {
 protected:
  static constexpr int rows = 24;

  KnownCovariance() {
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < rows; ++i)
        matrix_(i, j) = (1 + i % 3) * (1 + j % 3) * 0.04 * std::pow(0.8, std::abs(i - j));
      file_.add(fmt::format("c{}", j), std::vector(matrix_.col(j).begin(), matrix_.col(j).end()));
    }
    design_ = grid_of({"x=0:10:24"}).with_covariance(file_);
  }
  [[nodiscard]] Table drawn(std::uint64_t seed) const {
    return simulate(Model("y ~ 2*x + 1 + correlated(covariance.sd)"), design_, {.seed = seed})
        .table;
  }

  Eigen::MatrixXd matrix_{rows, rows};
  Table file_;
  Table design_;
};

TEST_F(KnownCovariance, GivesGeneralisedLeastSquaresAndItsEvidence) {
  const Table table = drawn(1);
  const Eigen::VectorXd y = Eigen::VectorXd::Map(column_in(table, "y").data(), rows);
  Eigen::MatrixXd x = Eigen::MatrixXd::Ones(rows, 2);
  x.col(0) = Eigen::VectorXd::LinSpaced(rows, 0, 10);
  const Eigen::MatrixXd total = matrix_ + 100 * x * x.transpose();
  const Eigen::MatrixXd gain = 100 * total.llt().solve(x).transpose();
  const double slope_sd = std::sqrt(100 - 100 * (gain * x)(0, 0));

  const Fit result =
      fit(table, Model("a ~ normal(0, 10); b ~ normal(0, 10); y ~ a*x + b"),
          {.sampler = Sampler::nested, .defaults = {.outliers = Outliers::none, .scatter = false}});
  EXPECT_NEAR(result.parameter("a").mean, (gain * y)[0], 0.06 * slope_sd);
  EXPECT_NEAR(result.parameter("a").sd, slope_sd, 0.04 * slope_sd);
  const double log_determinant = 2 * total.llt().matrixLLT().diagonal().array().log().sum();
  expect_evidence(result, -0.5 * (y.dot(total.llt().solve(y)) + log_determinant +
                                  rows * std::log(2 * std::numbers::pi)));
  EXPECT_NEAR(result.observations()[0].curve[23], (x * gain * y)[23], 0.02);
  const Prediction last = result.predict_fitted();
  EXPECT_NEAR(last.new_high[23] - last.mean[23], 1.645 * std::hypot(0.6, last.sd[23]), 0.04);
}

TEST_F(KnownCovariance, IsWhatSimulatedErrorsHave) {
  double squares = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Table table = drawn(seed);
    const Eigen::VectorXd errors = Eigen::VectorXd::Map(column_in(table, "y").data(), rows) -
                                   Eigen::VectorXd::Map(column_in(table, "truth").data(), rows);
    squares += errors.dot(matrix_.llt().solve(errors)) / (100 * rows);
  }
  EXPECT_NEAR(squares, 1, 0.1);
}

TEST_F(KnownCovariance, StillFindsAnOutlierAndIsSaved) {
  std::vector<double> y = column_in(drawn(2), "y");
  y[9] += 3;
  const Fit result = fit(Table(design_).add("y", y), Model("y ~ a*x + b"));
  EXPECT_TRUE(result.verdict().ok) << result.summary();
  EXPECT_THAT(outlier_rows(result), ElementsAre(10));
  EXPECT_NEAR(result.observations()[0].curve[0], result.parameter("b").mean, 0.02);
  const Scratch scratch;
  result.save(scratch / "fit");
  EXPECT_EQ(Fit::load(scratch / "fit").by_draw(RowQuantity::log_likelihood).values,
            result.by_draw(RowQuantity::log_likelihood).values);
}

TEST_F(KnownCovariance, IsNeverWrongOrIdleInSilence) {
  const auto complaint = [](const std::string& matrix) {
    return error_of([&] { (void)table_of("x\n1\n2\n").with_covariance(table_of(matrix)); });
  };
  EXPECT_EQ(complaint("name,a,b\na,1,0.5\nb,0.5,1\n"), "no error");
  EXPECT_EQ(complaint("2\n1\n0.5\n0.5\n1\n"), "no error");
  EXPECT_THAT(complaint("1 0.5\n0.4 1\n"), HasSubstr("not symmetric"));
  EXPECT_THAT(complaint("1 2\n2 1\n"), HasSubstr("not positive definite"));
  EXPECT_THAT(complaint("1 0\n0 -1\n"), HasSubstr("variance 2 is -1"));
  EXPECT_THAT(complaint("1 0 0\n0 1 0\n0 0 1\n"), HasSubstr("has 3 rows of 3 columns"));
  EXPECT_THAT(error_of([&] { fit(drawn(1), Model("y ~ normal(a*x, 1)")); }),
              HasSubstr("does not use the covariance"));
}

// With no parameter, the evidence is the likelihood, and independent curves multiply.
TEST(ProcessByGroup, EqualsAProcessForEachPart) {
  for (const std::string kernel :
       {"rbf(t, amplitude=2, length=g)", "matern32(t, amplitude=g, length=g)",
        "sho(t, amplitude=1, period=3, quality=g)"}) {
    const Model grouped("y ~ gp(" + kernel + ", by=g) + normal(0, 0.3)");
    const Table table = simulate(grouped, grid_of({"t=0:40:120", "g=1:2:2"})).table;
    const auto fitted = [&](const Table& rows) {
      return compare(rows, std::array{grouped, Model("y ~ normal(0, 3)")}).models[0].fit;
    };
    const Fit whole = fitted(table);
    const Fit second = fitted(table.where("g == 2"));
    EXPECT_NEAR(evidence_of(whole).log_z,
                evidence_of(fitted(table.where("g == 1"))).log_z + evidence_of(second).log_z, 1e-7)
        << kernel;
    const Prediction found = whole.predict(grid_of({"t=17.1", "g=2:3:2"}));
    EXPECT_NEAR(found.mean[0], second.predict(grid_of({"t=17.1", "g=2"})).mean[0], 1e-7) << kernel;
    EXPECT_NEAR(found.mean[1], 0, 1e-9) << kernel;
  }
}

TEST(ProcessByGroup, FindsEachGroupsOwnLength) {
  const Model model("y ~ gp(matern32(t, length=l[g]), by=g)");
  const Table table =
      simulate(Model("y ~ gp(matern32(t, amplitude=2, length=g), by=g) + robust(0.1)"),
               grid_of({"t=0:60:200", "g=1:5:2"}), {.values = {{"noise.fraction", 0.03}}})
          .table;
  const Fit result = fit(table, model, {.ess = 400});
  EXPECT_TRUE(result.verdict().ok) << result.summary();
  EXPECT_NEAR(result.parameter("l[1]").mean, 1, 3.5 * result.parameter("l[1]").sd);
  EXPECT_NEAR(result.parameter("l[5]").mean, 5, 3.5 * result.parameter("l[5]").sd);
}

}  // namespace
}  // namespace inlier::test
