#include <boost/math/distributions/negative_binomial.hpp>
#include <sstream>

#include "helpers.hpp"

namespace inlier::test {
namespace {

Table grid_of(const std::vector<std::string>& axes, const Table& rows = {}) {
  return grid(axes, rows);
}

TEST(Predict, ALineHasTheBandsOfLeastSquares) {
  const Fit result = fit(table_of("x,y,e\n-1,1,1\n0,3,1\n1,5,1\n"),
                         Model("a ~ flat(); b ~ flat(); rise = a*x; y ~ rise + b + normal(0, e)"),
                         {.draws = 2000});
  const Prediction found =
      result.predict(table_of("X,e\n4,2\n,1\n"), {.interval = 0.6827, .draws = 3});
  const double sd = std::sqrt(1.0 / 3 + 16.0 / 2);
  EXPECT_NEAR(found.mean[0], 11, 0.05 * sd);
  EXPECT_NEAR(found.sd[0], sd, 0.04 * sd);
  EXPECT_NEAR(found.low[0], 11 - sd, 0.08 * sd);
  EXPECT_NEAR(found.new_high[0], 11 + std::hypot(sd, 2), 0.1 * sd);
  EXPECT_TRUE(std::isnan(found.mean[1]));
  EXPECT_NE(found.draws[0][0], found.draws[1][0]);
  EXPECT_NEAR(result.predict(grid_of({"x=4"}), {.term = "rise"}).mean[0],
              4 * result.parameter("a").mean, 1e-9);
  EXPECT_NEAR(result.predict_fitted().mean[2], result.observations()[0].curve[2], 1e-9);
  EXPECT_THAT(result.predict(grid_of({"x=4"})).notes, ElementsAre(HasSubstr("e = 1, the median")));
}

TEST(Predict, ANewPointIsNoOutlier) {
  const Fit result =
      fit(table_of("y\n5\n"),
          Model("m ~ normal(5, 1e-6); y ~ m + outliers(laplace(0, 1), cauchy(0, 99), 0.4)"));
  EXPECT_NEAR(result.predict_fitted().new_high[0], 5 + std::log(10), 0.01);
}

TEST(Predict, CountsFollowTheNegativeBinomial) {
  const Fit result = fit(table_of("t,k\n1,40\n1,59\n"), Model("r ~ gamma(1, 1); k ~ poisson(r*t)"));
  const Prediction found = result.predict(table_of("t\n0\n0.1\n3\n"));
  EXPECT_EQ(found.new_high[0], 0);
  for (const auto& [row, t] : {std::pair{1, 0.1}, {2, 3.0}}) {
    // The rate is gamma(100, 3).
    const boost::math::negative_binomial counts(100, 3 / (3 + t));
    const auto least_reaching = [&](double probability) {
      double k = 0;
      while (cdf(counts, k) < probability) ++k;
      return k;
    };
    EXPECT_NEAR(found.new_low[row], least_reaching(0.05), t / 3);
    EXPECT_NEAR(found.new_high[row], least_reaching(0.95), t / 3);
  }
}

TEST(Predict, AHugeCountHasTheBandOfItsRate) {
  const Fit result = fit(table_of("t,k\n1,40\n"), Model("r ~ gamma(1, 1); k ~ poisson(r*t)"));
  const Prediction found = result.predict(table_of("t\n1e6\n"));
  EXPECT_NEAR(found.new_high[0], found.high[0], 0.02 * found.sd[0]);
}

class Groups : public testing::Test {
 protected:
  Fit fit_ =
      fit(table_of("site,y,z\nB,9,1\nA,1,2\nB,9,3\n"),
          Model("m[site] ~ flat(); y ~ normal(m[site], 0.01); c ~ flat(); z ~ normal(c*y, 1)"));
};

TEST_F(Groups, NewRowsNeverJoinTheFit) {
  const Prediction found = fit_.predict(table_of("site,y\nA,500\nB,500\n"));
  EXPECT_NEAR(found.mean[0], 1, 0.01);
  EXPECT_NEAR(found.mean[1], 9, 0.01);
  EXPECT_NEAR(fit_.predict(grid_of({"y=100"}), {.observation = "z"}).mean[0],
              100 * fit_.parameter("c").mean, 1e-9);
}

TEST_F(Groups, BadInputIsNamed) {
  const auto complaint = [&](const std::string& table, const PredictOptions& options = {}) {
    return error_of([&] { std::ignore = fit_.predict(table_of(table), options); });
  };
  EXPECT_THAT(complaint("site,n\nA,1\nC,1\n"), HasSubstr("line 3 (row 2): the fit has no m[C]"));
  EXPECT_THAT(complaint("x\n1\n"), HasSubstr("the curve reads 'site'"));
  EXPECT_THAT(complaint("y,n\n1,1\nlost,1\n", {.observation = "z"}),
              HasSubstr("'lost' is not a number"));
  EXPECT_THAT(complaint("y\n1\n", {.observation = "w"}), HasSubstr("it has y, z"));
  EXPECT_THAT(complaint("y\n1\n", {.term = "trend"}), HasSubstr("no named expression 'trend'"));
  EXPECT_THAT(complaint("y\n1\n", {.draws = -1}), HasSubstr("draws is -1"));
}

TEST_F(Groups, TheCsvKeepsTextAsText) {
  std::ostringstream text;
  fit_.predict(table_of("site,mean\nA,=1+1\n"), {.draws = 1}).write_csv(text);
  EXPECT_THAT(text.str(), testing::StartsWith(
                              "site,data.mean,mean,sd,low,high,new_low,new_high,draw_1\nA,'=1+1,"));
}

TEST(Grid, CrossesItsAxesWithATable) {
  const Table table = grid_of({"x=0:1:3", "band=g"}, table_of("t\n5\n6\n"));
  EXPECT_THAT(table.column(0).numbers, ElementsAre(5, 5, 5, 6, 6, 6));
  EXPECT_THAT(table.column(1).numbers, ElementsAre(0, 0.5, 1, 0, 0.5, 1));
  EXPECT_EQ(table.column(2).label(5), "g");
  for (const char* axis :
       {"x", "=1", "x=", "x=0:1", "x=0:1:0", "x=0:1:2.5", "x=0:b:3", "x=0:1:1e9"}) {
    EXPECT_THAT(error_of([&] { grid_of({axis}); }), HasSubstr("the grid")) << axis;
  }
}

}  // namespace
}  // namespace inlier::test
