// The defaults on published tables, which are not part of the project.
#include <cmath>
#include <nlohmann/json.hpp>

#include "helpers.hpp"

namespace inlier::test {
namespace {

class Published : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(folder_ / "robust")) GTEST_SKIP() << "the tables are not in " << folder_;
  }
  [[nodiscard]] Table robust(const std::string& name) const {
    return Table::read(folder_ / "robust" / (name + ".csv"));
  }

  std::filesystem::path folder_ = in_project("../shared/data");
};

TEST_F(Published, TheKnownOutliersAreFlagged) {
  const Fit stars = fit(robust("stars_cyg"));
  EXPECT_THAT(outlier_rows(stars), ElementsAre(11, 20, 30, 34));
  EXPECT_NEAR(stars.parameter("slope").mean, 2.05, 0.42);
  EXPECT_THAT(fit(robust("stars_cyg"), Model(stars.model().text())).draws("slope"),
              testing::ElementsAreArray(stars.draws("slope")));
  EXPECT_THAT(outlier_rows(fit(robust("hbk"), Model("y ~ a + b*x1 + c*x2 + d*x3"))),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
  EXPECT_THAT(outlier_rows(fit(robust("belgian_phones"))), ElementsAre(15, 16, 17, 18, 19, 20, 21));
  EXPECT_THAT(outlier_rows(fit(robust("newcomb"))), ElementsAre(2, 54));
  EXPECT_THAT(outlier_rows(fit(robust("animals"), Model("log(brain_g) ~ a + b*log(body_kg)"))),
              testing::IsSupersetOf({6, 16, 26}));
}

// The published fits take the true x as flat, so they agree only to about a standard deviation.
TEST_F(Published, LinesWithErrorsInBothAxesAgree) {
  const Fit holes = fit(robust("m_sigma"));
  EXPECT_NEAR(holes.parameter("slope").mean, 4.448, 0.37);
  EXPECT_NEAR(holes.parameter("intercept").mean, 8.349, 0.057);
  const Fit spirals = fit(robust("tully_fisher"), {.defaults = {.x = "log_v", .y = "m_k"}});
  EXPECT_NEAR(spirals.parameter("slope").mean, -9.323, 0.325);
  EXPECT_NEAR(spirals.parameter("noise.scatter").mean, 0.277, 0.043);
}

TEST_F(Published, EveryNistSetReachesItsCertifiedValuesWithNoStart) {
  nlohmann::json sets = nlohmann::json::parse(contents(folder_ / "nist/certified.json"));
  if (sets.contains("sets")) sets = sets["sets"];
  ASSERT_GT(sets.size(), 20);
  for (const auto& [name, set] : sets.items()) {
    if (!set.is_object()) continue;
    const std::string model = set["response"].get<std::string>() + " ~ normal(" +
                              set["formula"].get<std::string>() + ", s)";
    const Fit found =
        fit(Table::read(folder_ / "nist" / set["file"].get<std::string>()), Model(model));
    EXPECT_TRUE(found.verdict().ok) << name;
    for (const auto& [parameter, value] : set["estimate"].items()) {
      // Eleven digits are certified.
      const double sd =
          std::max(set["sd"][parameter].get<double>(), 1e-8 * std::abs(value.get<double>()));
      EXPECT_NEAR(found.parameter(parameter).map, value.get<double>(), 0.03 * sd)
          << name << ' ' << parameter;
      EXPECT_NEAR(found.parameter(parameter).median, value.get<double>(), 0.5 * sd)
          << name << ' ' << parameter;
    }
  }
}

}  // namespace
}  // namespace inlier::test
