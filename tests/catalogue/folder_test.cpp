#include <fstream>

#include "catalogue/survey.hpp"

namespace inlier::test {
namespace {

namespace fs = std::filesystem;

class CatalogueFolder : public testing::Test {
 protected:
  Catalogue run(const std::string& name, const Options& options = {}, bool restart = false) const {
    return fit_groups(survey_.groups(), model_, options, {scratch_ / name, restart});
  }
  void interrupt_after(std::size_t groups) const {
    std::atomic<bool> stop = false;
    const auto count = [&](const GroupResult&) { stop = --groups == 0; };
    EXPECT_THROW(fit_groups(survey_.groups(), model_, {.threads = 1, .interrupt = &stop},
                            {.folder = scratch_ / "out", .each_group = count}),
                 Interrupted);
  }
  void expect_as_if_never_stopped() const {
    run("clean");
    for (const char* file : {"results.csv", "points.csv", "report.html"}) {
      EXPECT_EQ(contents(scratch_ / "out" / file), contents(scratch_ / "clean" / file)) << file;
    }
  }

  Scratch scratch_;
  Survey survey_ = Survey(8, 10, 20).shuffle();
  Model model_ = line_model("global");
};

TEST_F(CatalogueFolder, HasEveryRowInTheOrderOfTheInput) {
  survey_.lines.insert(survey_.lines.begin() + 2, {",1,2,3", "3,1,,3", "99,1,2,-3"});
  run("out");
  EXPECT_THAT(
      scratch_.listing(),
      ElementsAre("out", "out/catalogue.json", "out/figures", "out/figures/spread.svg",
                  "out/groups.journal", "out/points.csv", "out/report.html", "out/results.csv"));
  const Table points = Table::read(scratch_ / "out/points.csv");
  const Table input = table_of(survey_.csv());
  ASSERT_EQ(points.rows(), input.rows());
  EXPECT_THAT(points.origin().columns,
              ElementsAre("row", "star", "x", "y", "yerr", "curve", "curve_sd", "residual",
                          "outlier_probability", "used"));
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const auto at = [&](std::size_t column) { return points.column(column).numbers[row]; };
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_EQ(points.column(i + 1).label(row), input.column(i).label(row));
    }
    EXPECT_EQ(at(9), row < 2 || row > 4 ? 1 : 0);
    if (at(9) == 1) {
      EXPECT_NEAR(at(5) + at(7), at(3), 1e-9);
    }
  }
}

TEST_F(CatalogueFolder, ResumesWhereItWasStopped) {
  interrupt_after(3);
  EXPECT_EQ(Table::read(scratch_ / "out/results.csv").rows(), 3);
  EXPECT_THAT(error_of([&] { Catalogue::load(scratch_ / "out"); }), HasSubstr("is not finished"));
  interrupt_after(5);
  EXPECT_EQ(run("out").resumed, 5);
  expect_as_if_never_stopped();
  EXPECT_EQ(run("out").resumed, 8);
  expect_as_if_never_stopped();
}

TEST_F(CatalogueFolder, FitsAgainOnlyWhatWasCutShortOrDamaged) {
  interrupt_after(4);
  const fs::path journal = scratch_ / "out/groups.journal";
  fs::resize_file(journal, fs::file_size(journal) - 10);
  scratch_.write("out/results.csv", "star,ok\n0,tr");
  scratch_.write("out/.inlier-abc123/fit/points.csv", "row");
  EXPECT_EQ(run("out", {.threads = 1}).resumed, 3);
  EXPECT_FALSE(exists(scratch_ / "out/.inlier-abc123"));
  std::fstream(journal, std::ios::in | std::ios::out).seekp(-99, std::ios::end) << "damage";
  EXPECT_EQ(run("out").resumed, 7);
  expect_as_if_never_stopped();
}

TEST_F(CatalogueFolder, NoticesAChangeAndLosesNothingToIt) {
  interrupt_after(3);
  const std::string before = contents(scratch_ / "out/groups.journal");
  EXPECT_THAT(error_of([&] { run("out", {.seed = 2, .interval = 0.5}); }),
              HasSubstr("a change in --seed, --interval. Add --restart"));
  survey_.lines[1].replace(0, 1, survey_.lines[1][0] == '0' ? "1" : "0");
  EXPECT_THAT(error_of([&] { run("out"); }), HasSubstr("a change in the data."));
  model_ = line_model("plain");
  EXPECT_THAT(error_of([&] { run("out"); }), HasSubstr("the data, the model"));
  EXPECT_EQ(contents(scratch_ / "out/groups.journal"), before);
  EXPECT_EQ(run("out", {}, /*restart=*/true).resumed, 0);
  expect_as_if_never_stopped();
}

TEST_F(CatalogueFolder, NeverTouchesOtherFiles) {
  scratch_.write("out/results.csv", "mine");
  EXPECT_THAT(error_of([&] { run("out", {}, /*restart=*/true); }), HasSubstr("would be lost"));
  EXPECT_EQ(contents(scratch_ / "out/results.csv"), "mine");
  const Fit one = fit(line_table(), model_);
  one.save(scratch_ / "fit");
  EXPECT_THAT(error_of([&] { run("fit"); }), HasSubstr("it holds a saved fit"));
  scratch_.write("other/notes.txt", "mine");
  run("other");
  run("other", {.seed = 2}, /*restart=*/true);
  EXPECT_EQ(contents(scratch_ / "other/notes.txt"), "mine");
  EXPECT_THAT(error_of([&] { one.save(scratch_ / "other"); }), HasSubstr("a saved catalogue"));
  EXPECT_THAT(error_of([&] { Fit::load(scratch_ / "other"); }), HasSubstr("--group LABEL"));
}

TEST_F(CatalogueFolder, NeverReplacesItsOwnInput) {
  run("out");
  for (const Groups& groups : {Groups::by(Table::read(scratch_ / "out/points.csv"), {"star"}),
                               Groups::of_files({scratch_ / "out/points.csv"})}) {
    EXPECT_THAT(error_of([&] { fit_groups(groups, model_, {}, {scratch_ / "out", true}); }),
                HasSubstr("it holds the data"));
  }
  expect_as_if_never_stopped();
}

TEST_F(CatalogueFolder, HasOneWriterAtATime) {
  std::string complaint;
  const auto intrude = [&](const GroupResult&) { complaint = error_of([&] { run("out"); }); };
  fit_groups(survey_.groups(), model_, {.threads = 1},
             {.folder = scratch_ / "out", .each_group = intrude});
  EXPECT_THAT(complaint, HasSubstr("another run"));
}

TEST_F(CatalogueFolder, GainsTheColumnsThatLaterGroupsBring) {
  const Table table = table_of("g,band,y\n1,u,1\n2,u,2\n3,z,3\n3,u,4\n4,u,5\n5,a,6\n");
  const Fitted fitted(Groups::by(table, {"g"}),
                      {Model("m[band] ~ flat(); y ~ normal(m[band], 0.01)")}, {},
                      {.folder = scratch_ / "out"});
  EXPECT_EQ(contents(scratch_ / "out/results.csv"), fitted.csv);
  const Table results = table_of(fitted.csv);
  const std::vector<std::string>& names = results.origin().columns;
  const Column& z = results.column(std::ranges::find(names, "m[z]") - names.begin());
  EXPECT_NEAR(z.numbers[2], 3, 0.01);
  EXPECT_TRUE(z.missing(0) && z.missing(4));
}

TEST_F(CatalogueFolder, OpensAgainWhole) {
  const Fitted fitted(survey_.groups(), {model_}, {}, {.folder = scratch_ / "out"});
  std::size_t group = 0;
  const Catalogue loaded = Catalogue::load(scratch_ / "out", [&](const GroupResult& result) {
    EXPECT_EQ(result.json, fitted.results[group].json);
    EXPECT_EQ(result.points, fitted.results[group++].points);
  });
  EXPECT_EQ(group, 8);
  EXPECT_EQ(loaded.summary(), fitted.catalogue.summary());
  EXPECT_THAT(lettering_of(loaded.figure()), HasSubstr("sigma_out"));
}

TEST_F(CatalogueFolder, ProgressGoesOnFromWhatWasDone) {
  interrupt_after(4);
  std::vector<double> fractions;
  run("out", {.progress = [&](const Progress& progress) {
        if (progress.stage == Progress::groups) fractions.push_back(progress.fraction);
      }});
  EXPECT_EQ(fractions.front(), 0.5);
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
}

}  // namespace
}  // namespace inlier::test
