#include "helpers.hpp"

namespace inlier::test {
namespace {

namespace fs = std::filesystem;

class Folder : public testing::Test {
 protected:
  static Fit line(const std::string& name, const Options& options = {}) {
    return fit(line_table(), line_model(name), options);
  }
  [[nodiscard]] std::string refusal_of(const Fit& result) const {
    const std::vector<std::string> before = scratch_.listing();
    std::string message = error_of([&] { result.save(folder_); });
    EXPECT_EQ(scratch_.listing(), before);
    return message;
  }

  Scratch scratch_;
  fs::path folder_ = scratch_ / "out";
};

TEST_F(Folder, ASavedFitDrawsTheSamePageAgain) {
  const Table table =
      table_of("t,x,y,real,secret\n1,1,1,1.1,a\n2,2,2,2.2,b\n3,3,9,NA,c\n4,5,5,4,d\n")
          .add_labels("bad\xB0", {"", "=x", "", ""});
  const FigureOptions options{.against = "T",
                              .truth = "real",
                              .mark = "bad\xB0",
                              .log_y = true,
                              .labels = {{"a", "\\alpha"}},
                              .command = "made so"};
  fit(table, Model("a ~ normal(0, 9); y ~ a*x + outliers(normal(0, 1), normal(0, 9), 0.1)"),
      {.evidence = true, .figures = options})
      .save(folder_);
  const std::string page = contents(folder_ / "report.html");
  EXPECT_THAT(page, AllOf(HasSubstr("α"), HasSubstr("made so"), HasSubstr("marked: bad")));
  EXPECT_THAT(contents(folder_ / "overlay.csv"),
              testing::StartsWith("row,t,real,bad\xB0\n1,1,1.1,\n2,2,2.2,'=x\n"));

  fs::remove_all(folder_ / "figures");
  fs::remove(folder_ / "report.html");
  const Fit loaded = Fit::load(folder_);
  loaded.save_report(folder_, loaded.figure_options());
  loaded.save(scratch_ / "copy");
  EXPECT_EQ(contents(folder_ / "report.html"), page);
  EXPECT_EQ(contents(scratch_ / "copy/report.html"), page);
  EXPECT_TRUE(exists(folder_ / "figures/nested.svg"));
  fs::remove(folder_ / "overlay.csv");
  EXPECT_EQ(Fit::load(folder_).summary(), loaded.summary());
}

TEST_F(Folder, AnEarlierFitsFiguresGoAndAUsersStay) {
  line("global", {.evidence = true, .figures = {.truth = "y"}}).save(folder_);
  fs::copy(folder_ / "figures/fit.svg", folder_ / "figures/for_the_paper.svg");
  scratch_.write("out/figures/nested.svg", "mine");
  scratch_.write("out/overlay.csv", "mine");
  line("plain").save(folder_);
  EXPECT_FALSE(exists(folder_ / "figures/outliers.svg"));
  line("plain", {.figures = {.saved = false}}).save(folder_);
  EXPECT_THAT(
      scratch_.listing(),
      ElementsAre("out", "out/draws.csv", "out/figure_options.json", "out/figures",
                  "out/figures/for_the_paper.svg", "out/figures/nested.svg", "out/model.inlier",
                  "out/overlay.csv", "out/points.csv", "out/summary.json"));
}

TEST_F(Folder, AUsersFileIsNeverReplaced) {
  const Fit result = line("plain");
  for (const std::string path :
       {"report.html", "figures/fit.svg", "figures/model.dot", "figures", "figure_options.json"}) {
    result.save(folder_);
    fs::remove_all(folder_ / path);
    scratch_.write("out/" + path, "mine");
    EXPECT_THAT(refusal_of(result), HasSubstr(path + " is not part of an earlier fit"));
    fs::remove(folder_ / path);
  }
  result.save(folder_);
  fs::rename(folder_ / "figures", scratch_ / "elsewhere");
  fs::create_directory_symlink(scratch_ / "elsewhere", folder_ / "figures");
  EXPECT_THAT(refusal_of(result), HasSubstr("figures is not part"));
}

TEST_F(Folder, AFitReplacesACheckButNotTheOtherWayRound) {
  const Check checked = check(line_table(), line_model("global"));
  EXPECT_THAT(checked.save(folder_), ElementsAre());
  EXPECT_TRUE(exists(folder_ / "figures/prior.svg"));
  line("plain").save(folder_);
  EXPECT_FALSE(exists(folder_ / "figures/prior.svg"));
  EXPECT_THAT(error_of([&] { checked.save(folder_); }), HasSubstr("holds a saved fit"));
  EXPECT_THAT(check(line_table(), Model("m ~ flat(); y ~ normal(m, 1)")).save(scratch_ / "flat"),
              ElementsAre(HasSubstr("is flat")));
}

TEST_F(Folder, AComparisonHoldsEachFitAndOpensAgain) {
  const std::array models = {Model("m ~ flat(); y ~ normal(m, yerr)", "../Figures.inlier"),
                             Model("k ~ flat(); y ~ normal(k*x, 9)", "a/<m>.inlier"),
                             Model("y ~ normal(x, 9)", "b/<m>.inlier")};
  const Comparison result =
      compare(line_table(), models, {.figures = {.against = "yerr", .labels = {{"k", "\\kappa"}}}});
  result.save(folder_);
  const std::string page = contents(folder_ / "report.html");
  EXPECT_THAT(page, AllOf(HasSubstr("./Figures_1/report.html"), HasSubstr("./_m__3/report.html"),
                          Not(HasSubstr("<m>"))));
  EXPECT_THAT(contents(folder_ / "_m_/figures/corner.svg"), HasSubstr("κ"));
  const Comparison loaded = Comparison::load(folder_);
  EXPECT_EQ(loaded.summary(), result.summary());
  fs::remove(folder_ / "report.html");
  loaded.save_report(folder_, loaded.figure_options());
  EXPECT_EQ(contents(folder_ / "report.html"), page);

  EXPECT_THAT(refusal_of(line("plain")), HasSubstr("holds a saved comparison"));
  line("plain").save(folder_ / "_m_");
  EXPECT_THAT(error_of([&] { Comparison::load(folder_); }),
              HasSubstr("no longer the fit that was compared"));
}

}  // namespace
}  // namespace inlier::test
