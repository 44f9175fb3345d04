// Fits against answers from quadrature, from posteriordb and from papers.
#include <nlohmann/json.hpp>

#include "helpers.hpp"

namespace inlier::test {
namespace {

using Json = nlohmann::json;

void expect_moments(const Estimate& found, const Json& expected, double mean_in_sds,
                    double relative_sd) {
  const double sd = expected["sd"];
  EXPECT_NEAR(found.mean, expected["mean"].get<double>(), mean_in_sds * sd) << found.name;
  EXPECT_NEAR(found.sd, sd, relative_sd * sd) << found.name;
}

using Line = testing::TestWithParam<std::string>;

TEST_P(Line, MatchesQuadrature) {
  const Json exact = Json::parse(contents(in_project("examples/line/exact.json")))[GetParam()];
  const Fit result = fit(line_table(), line_model(GetParam()), {.draws = 5000});
  expect_sound(result, GetParam() == "plain");
  for (const auto& [name, expected] : exact["parameters"].items()) {
    expect_moments(result.parameter(name), expected, 0.06, 0.1);
  }
  const std::vector<double> probabilities =
      exact.value("outlier_probability", std::vector<double>(20));
  for (std::size_t row = 0; row < 20; ++row) {
    EXPECT_NEAR(result.outlier_probability()[row], probabilities[row], 0.02) << "row " << row + 1;
    if (GetParam() != "per_point") continue;
    // Given its row's component, p follows beta(2, 1) or beta(1, 2).
    EXPECT_NEAR(result.parameter("p[" + std::to_string(row + 1) + "]").mean,
                (1 + probabilities[row]) / 3, 0.01);
  }
}

TEST_P(Line, HasTheEvidenceOfQuadrature) {
  const Json exact = Json::parse(contents(in_project("examples/line/exact.json")))[GetParam()];
  const Fit result = fit(line_table(), line_model(GetParam()), {.sampler = Sampler::nested});
  expect_evidence(result, exact["log_z"], GetParam() == "plain");
  for (const auto& [name, expected] : exact["parameters"].items()) {
    expect_moments(result.parameter(name), expected, 0.08, 0.15);
  }
}

INSTANTIATE_TEST_SUITE_P(Example, Line, testing::Values("plain", "global", "per_point"));

using Kernel = testing::TestWithParam<std::string>;

TEST_P(Kernel, MatchesQuadratureUnderBothSamplers) {
  const Json exact = Json::parse(contents(in_project("examples/gp/exact.json")))[GetParam()];
  for (const Sampler sampler : {Sampler::nuts, Sampler::nested}) {
    const Fit result = fit(gp_table(), gp_model(GetParam()), {.sampler = sampler});
    EXPECT_TRUE(result.verdict().ok);
    if (sampler == Sampler::nested) expect_evidence(result, exact["log_z"]);
    for (const auto& [name, expected] : exact["parameters"].items()) {
      expect_moments(result.parameter(name), expected, 0.1, 0.1);
    }
    for (std::size_t row = 0; row < 50; ++row) {
      const double sd = exact["curve_sd"][row];
      EXPECT_NEAR(result.observations()[0].curve[row], exact["curve_mean"][row].get<double>(),
                  0.1 * sd);
      EXPECT_NEAR(result.observations()[0].curve_sd[row], sd, 0.06 * sd);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Example, Kernel,
                         testing::Values("rbf", "matern12", "matern32", "matern52"));

using Posteriordb = testing::TestWithParam<std::string>;

TEST_P(Posteriordb, MatchesTheReferenceDraws) {
  const std::filesystem::path folder =
      in_project("../shared/data/posteriordb/" + GetParam().substr(0, GetParam().find('.')));
  if (!exists(folder)) GTEST_SKIP() << "the posteriordb data are not in " << folder;
  Json reference = Json::parse(contents(folder / "reference.json"));
  if (GetParam().ends_with("centred")) reference["parameters"].update(reference["latent"]);
  const Fit result = fit(Table::read(folder / "data.csv"),
                         Model::read(in_project("tests/fit/posteriordb/" + GetParam() + ".inlier")),
                         {.ess = 10'000});
  EXPECT_TRUE(result.verdict().ok) << result.summary();
  for (const auto& [name, expected] : reference["parameters"].items()) {
    const bool element = name.starts_with("theta") && name.size() == 6;
    // Both means have a Monte Carlo error of about 0.01 sd.
    expect_moments(result.parameter(element ? "theta[" + name.substr(5) + "]" : name), expected,
                   0.05, 0.05);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Posteriordb,
                         testing::Values("ar5", "earnings_height", "eight_schools",
                                         "eight_schools.centred", "eight_schools.non_centred",
                                         "gauss_mix", "gp_regr", "kidiq_momiq", "kilpisjarvi",
                                         "mesquite_log", "sblrc"));

class RadialVelocities : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(folder_)) GTEST_SKIP() << "the radial velocities are not in " << folder_;
  }
  [[nodiscard]] Fit nested(const std::string& table, const std::string& model,
                           std::uint64_t seed = 1) const {
    return fit(Table::read(folder_ / table),
               Model::read(in_project("tests/fit/robust/" + model + ".inlier")),
               {.seed = seed, .sampler = Sampler::nested});
  }
  [[nodiscard]] Json recomputed(const std::string& table) const {
    const Json answer =
        Json::parse(contents(folder_ / "answers.json"))["files"][table]["results"][1];
    return answer.value("recomputed", answer);
  }

  std::filesystem::path folder_ = in_project("../shared/data/robust");
};

SLOW_TEST_F(RadialVelocities, TheNoPlanetEvidencesMatch) {
  for (int i = 1; i <= 6; ++i) {
    const std::string table = "eprv3/rv_" + std::to_string(i) + ".csv";
    expect_evidence(nested(table, "eprv3"), recomputed(table)["estimates"]["ln_z"]);
  }
}

SLOW_TEST_F(RadialVelocities, OnePlanetsEvidenceAndPeriodDoNotDependOnTheSeed) {
  for (const char* table : {"eprv3/rv_1.csv", "eprv3/rv_2.csv"}) {
    const Fit first = nested(table, "eprv3_planet");
    const Fit second = nested(table, "eprv3_planet", 2);
    EXPECT_NEAR(evidence_of(first).log_z, evidence_of(second).log_z, 0.05);
    EXPECT_NEAR(first.parameter("period").median, second.parameter("period").median,
                0.2 * first.parameter("period").sd);
  }
}

SLOW_TEST_F(RadialVelocities, TheSecondPlanetIsFoundWithItsAliases) {
  const Fit result = nested("rv_toi141.csv", "toi141_two");
  EXPECT_TRUE(result.verdict().ok);
  const Json answer = recomputed("rv_toi141.csv");
  EXPECT_NEAR(evidence_of(result).log_z, answer["estimates"]["ln_z"].get<double>(),
              2 * answer["sd"]["ln_z"].get<double>());
  const std::span<const double> periods = result.draws("P2");
  const auto longer = std::ranges::count_if(periods, [](double period) { return period > 4.768; });
  EXPECT_NEAR(static_cast<double>(longer) / static_cast<double>(periods.size()),
              answer["posterior_mass_of_P2"]["4.768-4.800"].get<double>(), 0.05);
  EXPECT_GE(result.modes().size(), 3);
}

}  // namespace
}  // namespace inlier::test
