#include <nlohmann/json.hpp>
#include <numbers>

#include "catalogue/fitter.hpp"
#include "catalogue/survey.hpp"

namespace inlier::test {
namespace {

using Status = GroupResult::Status;
using testing::StartsWith;

SLOW_TEST(Catalogue, IntervalsCoverTheTruth) {
  const Survey survey(300, 8, 40);
  const Fitted fitted(survey.groups(), {line_model("global")});
  EXPECT_GE(fitted.catalogue.sound, 297);
  double covered = 0;
  for (std::size_t group = 0; group < 300; ++group) {
    for (std::size_t i = 0; i < 4; ++i) {
      const GroupResult::Parameter& found = fitted.results[group].models.at(0).parameters.at(i);
      const double truth = survey.truths[group].at(i);
      covered += found.low <= truth && truth <= found.high ? 1 : 0;
    }
  }
  EXPECT_NEAR(covered / 1200, 0.9, 0.03);
}

TEST(Catalogue, EachGroupHasItsClosedForm) {
  const Table table = table_of("well,y\nb,1\na,10\nb,2\na,14\nb,6\nc,-3\n");
  const Fitted fitted(Groups::by(table, {"Well"}), {Model("m ~ normal(0, 2); y ~ normal(m, 1)")},
                      {.evidence = true});
  ASSERT_EQ(fitted.results.size(), 3);
  for (const auto& [group, count, sum, squares] :
       {std::tuple(0, 2.0, 24.0, 296.0), {1, 3.0, 9.0, 41.0}, {2, 1.0, -3.0, 9.0}}) {
    const GroupResult::OfModel& found = fitted.results[group].models.at(0);
    const double precision = count + 0.25;
    EXPECT_NEAR(found.parameters.at(0).mean, sum / precision, 0.1);
    EXPECT_NEAR(found.parameters.at(0).sd * std::sqrt(precision), 1, 0.08);
    EXPECT_NEAR(found.log_z,
                -(count * std::log(2 * std::numbers::pi) + std::log(4 * precision) + squares -
                  sum * sum / precision) /
                    2,
                0.04);
  }
}

TEST(Catalogue, AResultDependsOnlyOnTheSeedTheLabelAndTheRows) {
  for (const std::vector<Model>& models : {std::vector{line_model("global")}, {}}) {
    Survey survey(6, 15, 30);
    const Fitted plain(survey.groups(), models, {.threads = 1});
    const Fitted mixed(survey.shuffle().groups(), models, {.threads = 2});
    const Fitted alone(Groups::by(table_of(survey.csv()).where("star == 4"), {"star"}), models);
    const auto numbers = [](const Fitted& fitted, const std::string& label) {
      const std::string line = fitted.line_of(label);
      return line.substr(0, line.find('"'));  // A note may number the rows.
    };
    for (const char* label : {"0", "1", "2", "3", "4", "5"}) {
      EXPECT_EQ(numbers(mixed, label), numbers(plain, label));
    }
    EXPECT_EQ(alone.line_of("4"), mixed.line_of("4"));
    EXPECT_NE(Fitted(survey.groups(), models, {.seed = 2}).line_of("4"), mixed.line_of("4"));
  }
}

TEST(Catalogue, TwinsUnderTwoLabelsGetTheirOwnRandomNumbers) {
  const Fitted fitted(Groups::by(table_of("g,y\na,1\nb,1\n"), {"g"}),
                      {Model("m ~ flat(); y ~ normal(m, 1)")});
  EXPECT_NE(fitted.results[0].models[0].parameters[0].mean,
            fitted.results[1].models[0].parameters[0].mean);
}

TEST(Catalogue, OneGroupsWholeFitIsBehindItsRow) {
  std::string text = "star,x,y\n";
  for (int i = 20; i > 0; --i) {
    // The row far out in x is one for known_outliers, which numbers it.
    text += fmt::format("a,{0},{0}.{1}\nb,{2},{3}\n", i, i * 7 % 10, i == 17 ? 500 : i,
                        2 * i + (i * 3 % 7) / 10.0);
  }
  const Groups groups = Groups::by(table_of(text), {"star"});
  const Fitted fitted(groups, {});
  const Fit whole = fit_group(groups, "b", {});
  EXPECT_EQ(whole.parameter("slope").mean, fitted.results[1].models[0].parameters[0].mean);
  EXPECT_THAT(whole.model().text(), HasSubstr("known_outliers(row == 4)"));
  EXPECT_THAT(outlier_rows(whole), ElementsAre(4));
  EXPECT_EQ(whole.data().column(0).numbers[3], 500);
  EXPECT_NEAR(whole.observations()[0].curve[0], 40.3, 0.5);
  const auto json = nlohmann::json::parse(fitted.results[1].json);
  EXPECT_EQ(json["group"], "b");
  EXPECT_EQ(json["outliers"][0]["row"], 8);
  EXPECT_EQ(json["results"]["slope"], whole.parameter("slope").mean);

  const Scratch scratch;
  whole.save(scratch / "b");
  EXPECT_THAT(outlier_rows(Fit::load(scratch / "b")), ElementsAre(4));
  EXPECT_THAT(error_of([&] { fit_group(groups, "c", {}); }), HasSubstr("no group 'c'"));
}

TEST(Catalogue, TheModelIsDifferentiatedOnce) {
  const Groups groups = Survey(12, 20, 40).groups();
  const catalogue::Source& source = groups.source();
  // For sampling and for the peak. The defaults' bounds differ in every group.
  for (const auto& [model, most] :
       {std::pair(line_model("global"), 2), {Model("y ~ a*x + b"), 8}}) {
    catalogue::Fitter fitter(source, std::span(&model, 1), {});
    for (std::size_t group = 0; group < source.size(); ++group) {
      fitter.fit(source.cursor()(group)(), source.label(group), {});
    }
    EXPECT_LE(fitter.programs().compilations(), most);
  }
}

TEST(Catalogue, TheTableHasTheBestModeAndItsWeight) {
  // m is ±3, and z favours +3 by e^(2·3·0.2) to 1.
  const Fitted fitted(Groups::by(table_of("g,y,z\n1,9,0.2\n"), {"g"}),
                      {Model("m ~ normal(0, 5); y ~ normal(m^2, 0.06); z ~ normal(m, 1)")},
                      {.ess = 4000});
  const GroupResult::OfModel& found = fitted.results[0].models.at(0);
  EXPECT_EQ(found.modes, 2);
  EXPECT_THAT(fitted.csv, HasSubstr("The table has the likeliest alone."));
  EXPECT_NEAR(found.mode_weight, 1 / (1 + std::exp(-1.2)), 0.03);
  EXPECT_NEAR(found.parameters[0].mean, 3, 0.002);
  EXPECT_NEAR(found.parameters[0].sd, 0.01, 0.001);
  EXPECT_NEAR(found.parameters[0].high - found.parameters[0].low, 2 * 0.01645, 0.003);
  EXPECT_THAT(fitted.catalogue.summary(), HasSubstr("1: The best of 2 solutions has 7"));
}

TEST(Catalogue, AGroupThatCannotBeFittedStopsNoOther) {
  Survey survey(3, 10, 10);
  survey.lines.insert(survey.lines.begin(), {"-1,1,2,-0.5", "9,1,oops,1", "5,1,,1", ",1,2,3"});
  const Fitted fitted(survey.groups(), {line_model("global")});
  EXPECT_EQ(fitted.catalogue.sound, 3);
  EXPECT_EQ(fitted.catalogue.failed, 3);
  EXPECT_FALSE(fitted.catalogue.ok());
  EXPECT_THAT(fitted.csv, StartsWith("star,ok,verdict,rows,used,outliers,alpha,alpha_sd,"));
  EXPECT_THAT(fitted.line_of("-1"),
              AllOf(StartsWith("-1,false,failed,1,0,,"), HasSubstr("line 2")));
  EXPECT_THAT(fitted.line_of("9"),
              HasSubstr("star 9, line 3 (row 1), column 'y': 'oops' is not a number"));
  EXPECT_TRUE(nlohmann::json::parse(fitted.results[0].json).contains("error"));
  EXPECT_THAT(fitted.catalogue.summary(),
              HasSubstr("1 row with no value of 'star' is in no group"));
}

TEST(Catalogue, WhatIsWrongInEveryGroupIsBadInput) {
  const Groups groups = Survey(150, 10, 10).groups();
  const auto error = [&](const char* model, const Options& options = {}) {
    return error_of([&] { fit_groups(groups, Model(model), options); });
  };
  EXPECT_THAT(error("y ~ a*sinn(x)"), HasSubstr("sinn"));
  EXPECT_THAT(error("y ~ a*x", {.evidence = true}), HasSubstr("the evidence depends on"));
  EXPECT_THAT(error("y ~ a*x", {.chains = 0}), HasSubstr("chains is 0"));
  const Table table = table_of("star;x;y\n1;1;1,234\n");
  EXPECT_THAT(error_of([&] { Groups::by(table, {"stor"}); }), HasSubstr("Did you mean 'star'"));
  EXPECT_THAT(error_of([&] { fit_groups(Groups::by(table, {"star"}), Model("y ~ m")); }),
              HasSubstr("--decimal"));
}

TEST(Catalogue, AGroupThatFailsItsDiagnosticsIsTriedWithMoreCare) {
  const Groups groups = Survey(2, 30, 30).groups();
  const Fitted mended(groups, {line_model("global")}, {.draws = 150});
  EXPECT_TRUE(mended.catalogue.ok());
  EXPECT_GE(mended.catalogue.retried, 1);
  const Fitted hopeless(groups, {line_model("global")}, {.draws = 10});
  EXPECT_EQ(hopeless.results[0].status, Status::untrusted);
  EXPECT_EQ(hopeless.results[0].attempts, 3);
  EXPECT_THAT(hopeless.catalogue.summary(), HasSubstr("Not to be trusted: 2 groups"));
}

TEST(Catalogue, EveryKindOfModelAgreesWithAFitOfItsOwn) {
  std::string text = "g,x,xerr,y,k,band\n";
  sampling::Random random(3, sampling::Purpose::bootstrap);
  for (int i = 0; i < 60; ++i) {
    const double x = 10 * random.uniform();
    text += fmt::format("{},{},0.1,{},{},{}\n", i % 2, x, 3 + x + 0.3 * random.normal(),
                        random() % 9, "ugr"[i % 2 + i % 3 % 2]);
  }
  const Table table = table_of(text);
  const char* by_row =
      "a ~ flat(); p[row] ~ uniform(0, 1)\n"
      "y ~ a*x + 3 + outliers(normal(0, 0.3), normal(0, 5), p[row])";
  for (const char* model :
       {"y ~ a*measured(x, xerr) + b", "a ~ flat(); y ~ a*x + gp(matern32(x))", "y ~ a*x + b[band]",
        "a ~ flat(); y ~ normal(a*x + 3, 0.3); k ~ poisson(exp(c))", "y ~ x + a*row + b", by_row}) {
    const Fitted fitted(Groups::by(table, {"g"}), {Model(model)});
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 1; row < 60; row += 2) rows.push_back(row);
    const Estimate alone = fit(table.part(rows, "alone"), Model(model)).parameter("a");
    const std::vector<GroupResult::Parameter>& all = fitted.results[1].models.at(0).parameters;
    const auto found = std::ranges::find(all, "a", &GroupResult::Parameter::name);
    ASSERT_NE(found, all.end()) << model;
    EXPECT_NEAR(found->mean, alone.mean, 0.25 * alone.sd) << model;
    EXPECT_THAT(fitted.csv, Not(HasSubstr("p[1]")));
  }
}

TEST(Catalogue, ComparesModelsInEachGroup) {
  const Table table = table_of("g,y\nnear,0.1\nfar,5\nnear,-0.3\nfar,6\n");
  const std::vector models = {Model("m ~ normal(0, 0.1); y ~ normal(m, 1)", "in/narrow.inlier"),
                              Model("m ~ normal(0, 5); y ~ normal(m, 1)", "wide")};
  const Groups groups = Groups::by(table, {"g"});
  const Fitted fitted(groups, models);
  EXPECT_THAT(fitted.csv, HasSubstr(",best,narrow.probability,narrow.m,"));
  EXPECT_THAT(fitted.line_of("far"), HasSubstr(",wide,"));
  // Z is in proportion to N(mean of y; 0, sd² + 1/2).
  const auto log_z = [](double sd) {
    return -(std::log(sd * sd + 0.5) + 0.01 / (sd * sd + 0.5)) / 2;
  };
  const double probability = 1 / (1 + std::exp(log_z(5) - log_z(0.1)));
  EXPECT_NEAR(fitted.results[1].models[0].probability, probability, 0.01);
  EXPECT_EQ(compare_group(groups, "near", models).models[0].probability,
            fitted.results[1].models[0].probability);
  EXPECT_EQ(fitted.catalogue.wins.at("wide"), 1);
}

TEST(Catalogue, PlaceholderRowsDoNotMoveThePeriodsOfRrLyraeStars) {
  const std::filesystem::path file = in_project("../shared/data/lightcurves/rrlyrae_g.csv");
  if (!exists(file)) GTEST_SKIP() << "the light curves are not in " << file;
  const Table stars = Table::read(file).where("star == 444248 or star == 4898715");
  const std::vector models = {Model("mag ~ level + a*sin(2*pi*mjd/period + phase)")};
  const Fitted with(Groups::by(stars, {"star"}), models);
  const Fitted without(Groups::by(stars.where("mag < 99"), {"star"}), models);
  for (std::size_t star = 0; star < 2; ++star) {
    for (std::size_t i = 0; i < 3; ++i) {
      const GroupResult::Parameter& clean = without.results[star].models.at(0).parameters[i];
      EXPECT_NEAR(with.results[star].models.at(0).parameters[i].mean, clean.mean, 0.3 * clean.sd);
    }
  }
}

}  // namespace
}  // namespace inlier::test
