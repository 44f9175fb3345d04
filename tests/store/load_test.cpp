// Saved fits open whole. Those in format_1 must never change: process was written by release 0.2.0,
// overlay and comparison by 0.3.0, selected by 0.4.0, completed by 0.5.0, swept by 0.6.0,
// constant by 0.7.0, catalogue by 0.8.0, joint by 0.9.0, diagnosed by 0.10.0, and the others by
// 0.1.0.
#include <nlohmann/json.hpp>

#include "helpers.hpp"

namespace inlier::test {
namespace {

namespace fs = std::filesystem;

using Released = testing::TestWithParam<std::string>;

TEST_P(Released, AFitOpensWholeAndPredicts) {
  const fs::path folder = in_project("tests/store/format_1/" + GetParam());
  const Fit loaded = Fit::load(folder);
  const Scratch scratch;
  loaded.save(scratch / "again");
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".json") continue;  // They name the release.
    EXPECT_EQ(contents(scratch / "again" / file.filename()), contents(file)) << file;
  }
  const auto again = nlohmann::json::parse(contents(scratch / "again/summary.json"));
  const auto saved = nlohmann::json::parse(contents(folder / "summary.json"));
  for (const auto& change : nlohmann::json::diff(saved, again)) {
    EXPECT_TRUE(change["op"] == "add" || change["path"] == "/version") << change;
  }
  const std::string page = contents(scratch / "again/report.html");
  EXPECT_THAT(page, Not(HasSubstr("could not be drawn")));
  EXPECT_EQ(page.contains(". Drawn by inlier "), saved["version"] != std::string(version()));
  EXPECT_LT(loaded.parameters()[0].q10, loaded.parameters()[0].q16);
  const Prediction found =
      loaded.predict(table_of(GetParam() == "joint" ? "u.x\n1\n" : "x,site\n1,north\n"));
  // A prediction draws the outliers beside a process anew.
  EXPECT_NEAR(found.mean[0], loaded.observations()[0].curve[1],
              GetParam() == "swept" ? 0.03 : 1e-12);
}

INSTANTIATE_TEST_SUITE_P(Format1, Released,
                         testing::Values("sites", "aliases", "process", "completed", "swept",
                                         "constant", "joint", "diagnosed"));

TEST(Load, AReleasedCatalogueOpensWhole) {
  const fs::path folder = in_project("tests/store/format_1/catalogue");
  std::vector<GroupResult> groups;
  const Catalogue loaded = Catalogue::load(folder, [&](const auto& one) { groups.push_back(one); });
  EXPECT_EQ(loaded.version, "0.8.0");
  EXPECT_EQ(loaded.failed, 1);
  const Table results = Table::read(folder / "results.csv");
  const Table points = Table::read(folder / "points.csv");
  ASSERT_EQ(groups.size(), results.rows());
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(groups[i].label.at(0), results.column(0).label(i));
    EXPECT_EQ(groups[i].models.at(0).parameters.at(0).sd, results.column(7).numbers[i]);
    EXPECT_EQ(nlohmann::json::parse(groups[i].json)["evidence"]["log_z"],
              groups[i].models[0].log_z);
    const auto row = static_cast<std::size_t>(groups[i].points.at(0));
    EXPECT_EQ(groups[i].points.at(1), points.column(4).numbers.at(row - 1));
  }
}

TEST(Load, AReleasedFitKeepsItsOverlayAndItsLabels) {
  const fs::path folder = in_project("tests/store/format_1/overlay");
  const Fit loaded = Fit::load(folder);
  const Scratch scratch;
  loaded.save(scratch / "again");
  for (const char* file : {"draws.csv", "points.csv", "overlay.csv", "model.inlier"}) {
    EXPECT_EQ(contents(scratch / "again" / file), contents(folder / file)) << file;
  }
  EXPECT_EQ(loaded.figure_options().truth, "truth");
  EXPECT_EQ(loaded.parameters().back().name, "c[2020-01-03]");
  const Prediction found =
      loaded.predict(table_of("x,site,Flux (mJy),id,day\n1,north,3.75,007,2020-01-02\n"));
  EXPECT_NEAR(found.mean[0], loaded.observations()[0].curve[1], 1e-12);
  EXPECT_LT(found.new_low[0], found.low[0]);
}

TEST(Load, AReleasedFitKeepsItsSelectionAndItsDates) {
  const fs::path folder = in_project("tests/store/format_1/selected");
  const Fit loaded = Fit::load(folder);
  const Scratch scratch;
  loaded.save(scratch / "again");
  for (const char* file : {"draws.csv", "points.csv", "model.inlier"}) {
    EXPECT_EQ(contents(scratch / "again" / file), contents(folder / file)) << file;
  }
  EXPECT_THAT(loaded.used(), ElementsAre(true, true, false, true, true));
  EXPECT_NEAR(loaded.predict(table_of("day,x\n2020-03-02,1\n")).mean[0],
              loaded.observations()[0].curve[1], 1e-12);
}

TEST(Load, AReleasedComparisonOpensWhole) {
  const fs::path folder = in_project("tests/store/format_1/comparison");
  std::ostringstream again;
  Comparison::load(folder).write_json(again);
  const auto saved = nlohmann::json::parse(contents(folder / "comparison.json"));
  for (const auto& change : nlohmann::json::diff(saved, nlohmann::json::parse(again.str()))) {
    EXPECT_TRUE(change["op"] == "add" || change["path"].get<std::string>().ends_with("/version"))
        << change;
  }
}

TEST(Load, AColumnReadUnderBothItsNamesKeepsThem) {
  // The model is flux ~ normal(a, hypot(err, 3*y)), where y is flux again.
  const Fit loaded = Fit::load(in_project("tests/store/format_1/both_names"));
  const Prediction found = loaded.predict_fitted();
  EXPECT_NEAR(found.new_high[0] - found.mean[0], 1.645 * 300, 10);
}

TEST(Load, AModelThatReadsNoColumnKeepsItsRows) {
  const Scratch scratch;
  const Fit result = fit(table_of("y\n5\n5\n"), Model("m ~ flat(); row + 1 ~ normal(m, 1)"));
  result.save(scratch / "fit");
  EXPECT_EQ(Fit::load(scratch / "fit").summary(), result.summary());
}

TEST(Load, ANameThatIsNotUtf8Survives) {
  const Scratch scratch;
  const Fit result = fit(Table().add("T\xB0", {1, 2}).add("y", {2, 4}),
                         Model("a ~ flat(); y ~ normal(a*`T\xB0`, 1)"));
  result.save(scratch / "fit");
  EXPECT_EQ(Fit::load(scratch / "fit").summary(), result.summary());
}

class Saved : public testing::Test {
 protected:
  Saved() { fit_.save(folder_); }

  Scratch scratch_;
  fs::path folder_ = scratch_ / "fit";
  Table table_ = Table().add("y", {1, 2, 9}).add_labels("g", {"a \"b\"\nc", "'d", " 1e3x "});
  Model model_{"m[g] ~ normal(0, 9); s = 2*m[\"'d\"]; y ~ normal(m[g], 1)"};
  Fit fit_ = fit(table_, model_, {.sampler = Sampler::nested});
};

TEST_F(Saved, ANestedFitComesBackAsItWas) {
  const Fit loaded = Fit::load(folder_);
  EXPECT_EQ(loaded.summary(), fit_.summary());
  EXPECT_EQ(loaded.dead_points().values, fit_.dead_points().values);
  EXPECT_EQ(loaded.dead_points().birth, fit_.dead_points().birth);
  EXPECT_EQ(loaded.predict_fitted().new_low, fit_.predict_fitted().new_low);
  EXPECT_THAT(contents(folder_ / "nested.paramnames"), testing::EndsWith("s*\n"));
}

// As anesthetic does: a point is alive from its birth to its death.
TEST_F(Saved, TheDeadPointsGiveTheNestedEvidence) {
  const DeadPoints& dead = fit_.dead_points();
  double volume = 1;
  double z = 0;
  for (std::size_t i = 0; i < dead.birth.size(); ++i) {
    ASSERT_GT(dead.log_likelihood[i], dead.birth[i]);
    const auto alive = std::ranges::count_if(std::span(dead.birth).subspan(i), [&](double birth) {
      return birth < dead.log_likelihood[i];
    });
    const double shell = volume / static_cast<double>(alive + 1);
    z += shell * std::exp(dead.log_likelihood[i]);
    volume -= shell;
  }
  EXPECT_NEAR(std::log(z), evidence_of(fit_).nested_log_z, 0.05);
}

TEST_F(Saved, DeadPointsGoWithTheirFitAndAUsersFileStays) {
  const Fit plain = fit(table_, model_);
  plain.save(folder_);
  EXPECT_FALSE(exists(folder_ / "nested_dead-birth.txt"));
  scratch_.write("fit/nested.paramnames", "mine");
  plain.save(folder_);
  EXPECT_THAT(error_of([&] { fit_.save(folder_); }), HasSubstr("would be lost"));
  EXPECT_EQ(contents(folder_ / "nested.paramnames"), "mine");
}

TEST_F(Saved, DamageIsNamed) {
  for (const std::string name :
       {"summary.json", "model.inlier", "draws.csv", "points.csv", "nested_dead-birth.txt"}) {
    const std::string whole = contents(folder_ / name);
    for (const std::size_t length :
         {std::size_t{0}, whole.size() / 2, whole.rfind('\n', whole.size() / 2) + 1}) {
      scratch_.write("fit/" + name, whole.substr(0, length));
      EXPECT_THAT(error_of([&] { Fit::load(folder_); }), HasSubstr(name)) << length;
    }
    scratch_.write("fit/" + name, whole);
  }
  scratch_.write("fit/summary.json", R"({"program":"inlier","format":2})");
  EXPECT_THAT(error_of([&] { Fit::load(folder_); }), HasSubstr("later release"));
  EXPECT_THAT(error_of([&] { Fit::load(scratch_ / "none"); }), HasSubstr("holds no saved fit"));
}

}  // namespace
}  // namespace inlier::test
