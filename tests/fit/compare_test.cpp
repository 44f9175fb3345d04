#include <nlohmann/json.hpp>
#include <numbers>
#include <sstream>

#include "helpers.hpp"

namespace inlier::test {
namespace {

Comparison compared(const std::string& table, const std::string& first, const std::string& second,
                    const Options& options = {}) {
  return compare(table_of(table), std::array{Model(first, "first"), Model(second, "second")},
                 options);
}

TEST(Compare, GivesTheOddsOfQuadrature) {
  const Comparison found =
      compare(line_table(), std::array{line_model("plain"), line_model("global")});
  const auto exact = nlohmann::json::parse(contents(in_project("examples/line/exact.json")));
  const auto [value, error] = found.models[0].log_z_difference;
  EXPECT_NEAR(value, exact["plain"]["log_z"].get<double>() - exact["global"]["log_z"].get<double>(),
              4 * error);
  EXPECT_LT(error, 0.015);
  EXPECT_NEAR(found.models[1].probability, 1, 1e-12);
  EXPECT_THAT(found.conclusion,
              AllOf(HasSubstr("strongly favour"), HasSubstr("line_global.inlier: its")));
  EXPECT_TRUE(found.verdict.ok);
}

TEST(Compare, SaysWhenTheDataCannotTell) {
  const Comparison found = compared("y\n0\n", "m ~ normal(0, 1); y ~ normal(m, 1)",
                                    "m ~ normal(0, sqrt(7)); y ~ normal(m, 1)");
  EXPECT_NEAR(found.models[0].probability, 2.0 / 3, 0.01);
  EXPECT_THAT(found.summary(), HasSubstr("The data cannot tell first and second apart"));
  std::stringstream text;
  found.write_json(text);
  const auto json = nlohmann::json::parse(text);
  EXPECT_EQ(json["ranked_by"], "evidence");
  EXPECT_EQ(json["models"][1]["name"], "second");
  EXPECT_NEAR(json["models"][1]["probability"].get<double>(), 1.0 / 3, 0.01);
  EXPECT_NEAR(json["models"][1]["evidence"]["log_z"].get<double>(),
              -0.5 * std::log(16 * std::numbers::pi), 0.03);
}

TEST(Compare, TakesABaselineWithNoParameters) {
  const Comparison found = compared("x,y\n0,1\n9,2\n", "s = 2; y ~ normal(0, s)",
                                    "y ~ gp(rbf(x, amplitude=1, length=0.1)) + normal(0, sqrt(3))");
  const Scratch scratch;
  for (const Comparison::Entry& entry : found.models) {
    EXPECT_NEAR(evidence_of(entry.fit).log_z, -5.0 / 8 - std::log(8 * std::numbers::pi), 1e-12);
    EXPECT_NEAR(entry.loo.elpd, evidence_of(entry.fit).log_z, 1e-12);
    entry.fit.save(scratch / "fit");
    EXPECT_NEAR(
        Fit::load(scratch / "fit").predict(Table().add("x", {50}), {.draws = 1}).new_high[0],
        2 * 1.645, 0.01);
  }
}

TEST(Compare, RanksByLeaveOneOutUnderAFlatPrior) {
  const std::vector<double> y = {0.3, -1.2, 0.8, 1.9, -0.4, 0.1, 1.1, -0.7, 0.5, 0.6};
  const std::array models = {Model("m ~ flat(); y ~ normal(m, 1)"),
                             Model("m ~ normal(0, 9); y ~ normal(m, 9)")};
  const Comparison found = compare(Table().add("y", y), models);
  EXPECT_FALSE(found.by_evidence);
  for (std::size_t row = 0; row < y.size(); ++row) {
    // Given the other nine, a row is normal about their mean with variance 1 + 1/9.
    const double residual = y[row] - (3.0 - y[row]) / 9;
    EXPECT_NEAR(found.models[0].loo.by_row[row],
                -0.5 * (0.9 * residual * residual + std::log(2 * std::numbers::pi / 0.9)), 0.04);
  }
  EXPECT_GT(found.models[0].probability, 0.99);
  EXPECT_THAT(found.verdict.notes, testing::Contains(HasSubstr("leave-one-out")));
  EXPECT_THAT(error_of([&] { compare(Table().add("y", y), models, {.evidence = true}); }),
              HasSubstr("is flat"));
}

TEST(Compare, RefusesOtherRowsOrLeftSides) {
  const auto complaint = [](const std::string& second) {
    return error_of([&] {
      compared("x,y\n1,2\n,3\n2,5\n", "m ~ normal(0, 9); y ~ normal(m, 1)",
               "m ~ normal(0, 9); " + second);
    });
  };
  EXPECT_THAT(complaint("log(y) ~ normal(m, 1)"),
              HasSubstr("first describes 'y' and second does not"));
  EXPECT_THAT(complaint("y ~ normal(m, 1); x ~ normal(m, 1)"), HasSubstr("second describes 'x'"));
  EXPECT_THAT(complaint("y ~ normal(m*x, 1)"), HasSubstr("(row 2): first fits this row"));
  EXPECT_THAT(complaint("y ~ normal(m, 1); known_outliers(row == 3)"), HasSubstr("(row 3)"));
  EXPECT_EQ(complaint("Y ~ cauchy(m, 1)"), "no error");
}

}  // namespace
}  // namespace inlier::test
