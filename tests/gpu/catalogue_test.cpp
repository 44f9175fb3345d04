// Whole catalogues on a card, against the CPU and against known truths.
#include <Eigen/Core>
#include <cmath>
#include <ranges>

#include "catalogue/run.hpp"
#include "catalogue/survey.hpp"
#include "gpu/cards.hpp"
#include "gpu/models.hpp"

namespace inlier::test {
namespace {

class GpuCatalogue : public OnCards {
 protected:
  std::vector<GroupResult> fitted(const Groups& groups, const Model& model, Options options = {},
                                  CatalogueOptions settings = {}) {
    std::vector<GroupResult> results;
    options.device = Device::gpu;
    settings.each_group = [&](const GroupResult& result) { results.push_back(result); };
    catalogue::run(groups.source(), std::span(&model, 1), options, settings, card);
    return results;
  }

  // Differences of means are in units of their Monte Carlo error.
  void expect_agreement(const Table& table, const Model& model) {
    const Groups groups = Groups::by(table, {"star"});
    const std::vector<GroupResult> on_cpu = Fitted(groups, {model}).results;
    const std::vector<GroupResult> on_card = fitted(groups, model);
    ASSERT_EQ(on_card.size(), on_cpu.size());
    std::vector<double> pulls;
    for (const auto [one, other] : std::views::zip(on_cpu, on_card)) {
      ASSERT_EQ(one.status, GroupResult::Status::sound) << one.reason;
      ASSERT_EQ(other.status, GroupResult::Status::sound) << other.reason;
      const double error = std::sqrt(1 / one.models[0].ess + 1 / other.models[0].ess);
      for (const auto [a, b] :
           std::views::zip(one.models[0].parameters, other.models[0].parameters)) {
        EXPECT_EQ(a.name, b.name);
        pulls.push_back((a.mean - b.mean) / (a.sd * error));
        EXPECT_LT(std::abs(pulls.back()), 5) << a.name;
        EXPECT_NEAR(b.sd / a.sd, 1, 0.3) << a.name;
      }
      expect_same_rows(one, other);
    }
    EXPECT_LT(Eigen::ArrayXd::Map(pulls.data(), std::ssize(pulls)).square().mean(),
              1 + 8 / std::sqrt(static_cast<double>(pulls.size())));
  }

  static void expect_same_rows(const GroupResult& one, const GroupResult& other) {
    ASSERT_EQ(one.point_names, other.point_names);
    const auto cell = [](const GroupResult& result, std::size_t row, const char* name) {
      const std::vector<std::string>& names = result.point_names;
      return result.points.at(row * names.size() +
                              (std::ranges::find(names, name) - names.begin()));
    };
    for (std::size_t row = 0; row < one.rows; ++row) {
      const double sd = cell(one, row, "curve_sd");
      EXPECT_NEAR(cell(other, row, "curve"), cell(one, row, "curve"), 0.25 * sd);
      EXPECT_NEAR(cell(other, row, "curve_sd"), sd, 0.2 * sd);
      EXPECT_NEAR(cell(other, row, "outlier_probability"), cell(one, row, "outlier_probability"),
                  0.08);
    }
  }

  [[nodiscard]] Table some_groups() const { return varied_table(is_on_host() ? 2 : 40, 50); }
};

TEST_P(GpuCatalogue, AgreesWithTheCpuOnAWrittenLine) {
  expect_agreement(some_groups(), line_model("global"));
}

TEST_P(GpuCatalogue, AgreesWithTheCpuOnADefaultCurve) {
  expect_agreement(some_groups(), Model("decay ~ a*exp(-x/tau) + c"));
}

TEST_P(GpuCatalogue, AgreesWithTheCpuOnAHierarchy) {
  expect_agreement(varied_table(is_on_host() ? 1 : 40, 50),
                   Model("b ~ normal(0, 5)\nmu ~ normal(0, 5)\ntau ~ log_normal(0, 0.2)\n"
                         "level[site] ~ normal(mu, tau)\n"
                         "y ~ level[site] + b*x + student_t(2, 0, yerr)"));
}

// The peaks at 1 and 5 are equally wide, and the prior gives them odds of e to 1.
TEST_P(GpuCatalogue, JumpsGivePeaksTheirWeights) {
  const Groups groups = Groups::by(table_of("star,y\n1,4\n"), {"star"});
  const Model model("a ~ normal(2, 2)\ny ~ normal((a - 3)^2, 0.05)");
  const GroupResult::OfModel result = fitted(groups, model, {.ess = 8000}).at(0).models.at(0);
  EXPECT_EQ(result.modes, 2);
  EXPECT_NEAR(result.mode_weight, 1 / (1 + std::exp(-1)), 0.02);
  EXPECT_NEAR(result.parameters.at(0).mean, 1, 0.002);
}

SLOW_TEST_P(GpuCatalogue, IntervalsCoverTheTruth) {
  const Survey survey(is_on_host() ? 150 : 10'000, 10, is_on_host() ? 30 : 300);
  const std::vector<GroupResult> results =
      fitted(survey.groups(), line_model("global"), {.ess = 400});
  const auto count = static_cast<double>(results.size());
  for (std::size_t i = 0; i < 4; ++i) {
    double covered = 0;
    for (const auto [result, truth] : std::views::zip(results, survey.truths)) {
      const GroupResult::Parameter& found = result.models.at(0).parameters.at(i);
      covered += found.low <= truth.at(i) && truth.at(i) <= found.high ? 1 : 0;
    }
    // The narrowest interval of a finite sample holds a little less than it says.
    EXPECT_NEAR(covered / count, 0.9, 0.01 + 3 * 0.3 / std::sqrt(count)) << i;
  }
  EXPECT_GT(std::ranges::count(results, GroupResult::Status::sound, &GroupResult::status),
            0.99 * count);
}

TEST_P(GpuCatalogue, AResultDependsOnNeitherThreadsNorOtherGroups) {
  const Model model = line_model("global");
  const auto all = fitted(Survey(12, 10, 80).groups(), model, {.threads = 1, .ess = 100});
  const auto fewer = fitted(Survey(7, 10, 80).shuffle().groups(), model, {.ess = 100});
  for (const auto [one, other] : std::views::zip(all, fewer)) {
    for (const auto [a, b] :
         std::views::zip(one.models.at(0).parameters, other.models.at(0).parameters)) {
      EXPECT_EQ(std::tie(a.mean, a.sd, a.low), std::tie(b.mean, b.sd, b.low));
    }
    EXPECT_THAT(other.json, HasSubstr(R"("instruction_set":")" + card->architecture()));
  }
}

TEST_P(GpuCatalogue, RetriesAndFailuresAreAsOnTheCpu) {
  Survey survey(3, 30, 30);
  survey.lines.emplace_back("3,1,2,-1");
  const auto results = fitted(survey.groups(), line_model("global"), {.draws = 10});
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[0].attempts, 3);
  EXPECT_THAT(results[0].json, HasSubstr(R"("draws":40)"));
  EXPECT_EQ(results[3].status, GroupResult::Status::failed);
  EXPECT_EQ(results[3].reason, Fitted(survey.groups(), {line_model("global")}).results[3].reason);
}

TEST_P(GpuCatalogue, StopsWhenInterruptedAndGoesOnLater) {
  const Scratch scratch;
  const Groups groups = Survey(40, 20, 20).groups();
  const Model model = line_model("global");
  std::atomic<bool> stop = false;
  const Options options{.ess = 100,
                        .progress = [&](const Progress& now) { stop = stop || now.fraction > 0; },
                        .interrupt = &stop};
  EXPECT_THROW(fitted(groups, model, options, {.folder = scratch / "out"}), Interrupted);
  const auto resumed = fitted(groups, model, {.ess = 100}, {.folder = scratch / "out"});
  const auto whole = fitted(groups, model, {.ess = 100});
  ASSERT_EQ(resumed.size(), 40);
  for (const auto [one, other] : std::views::zip(whole, resumed))
    EXPECT_EQ(one.points, other.points);
  EXPECT_THAT(
      error_of([&] { fit_groups(groups, model, {.ess = 100}, {.folder = scratch / "out"}); }),
      HasSubstr("--device"));
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuCatalogue, OnCards::both(), OnCards::name);

TEST(GpuFault, EndsTheRunAndCountsAgainstNoGroup) {
  const Scratch scratch;
  HostCard card;
  const Groups groups = Survey(10, 20, 20).groups();
  const std::array models = {line_model("global")};
  const auto run = [&] {
    return catalogue::run(groups.source(), models, {.ess = 400, .device = Device::gpu},
                          {.folder = scratch / "out"}, &card);
  };
  card.launches_until_fault = 3;
  EXPECT_THAT(error_of(run), AllOf(HasSubstr("the card broke"), HasSubstr("groups are kept")));
  EXPECT_EQ(run().sound, 10);
}

TEST(GpuRefusal, NamesWhatItCannotFit) {
  const Table table = varied_table(2, 20);
  const Options options{.device = Device::gpu};
  EXPECT_THAT(
      error_of([&] { fit_groups(Groups::by(table, {"star"}), Model("y ~ gp(rbf(x))"), options); }),
      HasSubstr("--device gpu cannot fit a Gaussian process"));
  EXPECT_THAT(error_of([&] { fit(table, Model("y ~ a*x"), options); }), HasSubstr("needs --by"));
}

}  // namespace
}  // namespace inlier::test
