#include <nlohmann/json.hpp>

#include "catalogue/survey.hpp"
#include "cli/command.hpp"

namespace inlier::test {
namespace {

using testing::StartsWith;

class CatalogueCommand : public Command {
 protected:
  CatalogueCommand() {
    work_.write("line.inlier", line_model("global").text());
    work_.write("stars.csv", Survey(4, 10, 20).shuffle().csv());
  }
  [[nodiscard]] Ran here(const std::string& line) const {
    return shell("cd " + (work_ / "").string() + "; " + line);
  }
  void expect_resumed_as_if_never_stopped() const {
    const Ran ran = here(fit_ + " --out out");
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("of them finished earlier"));
    EXPECT_EQ(here(fit_ + " --out clean && cmp out/results.csv clean/results.csv && "
                          "cmp out/points.csv clean/points.csv")
                  .status,
              0);
  }

  std::string fit_ = "inlier fit stars.csv line.inlier --by star";
};

TEST_F(CatalogueCommand, WithoutAGpuSaysSoAndWritesNothing) {
  const Ran ran = here("export CUDA_VISIBLE_DEVICES=; " + fit_ + " --device gpu --out out");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("--device gpu"));
  EXPECT_THAT(work_.listing(), ElementsAre("line.inlier", "stars.csv"));
  EXPECT_EQ(here(fit_ + " --device cpu").out, here(fit_).out);
  EXPECT_EQ(here("inlier fit stars.csv line.inlier --device gpu").status, 2);
}

TEST_F(CatalogueCommand, PrintsTheTableOrALineOfJsonForEachGroup) {
  const Ran table = here(fit_);
  EXPECT_EQ(table.status, 0);
  EXPECT_THAT(table.out, StartsWith("star,ok,"));
  EXPECT_THAT(table.err, HasSubstr("stars.csv: 4 groups by star"));
  EXPECT_THAT(here(fit_ + " --out out").out, HasSubstr("Verdict: sound"));
  EXPECT_EQ(contents(work_ / "out/results.csv"), table.out);

  const Ran lines = here("echo 9,1,2,-1 >> stars.csv; " + fit_ + " --json");
  EXPECT_EQ(lines.status, 1);
  std::istringstream in(lines.out);
  std::vector<std::string> labels;
  for (std::string line; std::getline(in, line);) {
    const auto json = nlohmann::json::parse(line);
    labels.push_back(json["group"]);
    EXPECT_EQ(json.contains("error"), labels.back() == "9");
    EXPECT_EQ(json["verdict"]["ok"], json.contains("parameters"));
  }
  EXPECT_THAT(labels, ElementsAre("0", "1", "2", "3", "9"));
}

TEST_F(CatalogueCommand, GivesOneGroupsWholeReport) {
  ASSERT_EQ(here(fit_ + " --out out --no-figures").status, 0);
  const auto whole = nlohmann::json::parse(here(fit_ + " --out out --group 2 --json").out);
  EXPECT_THAT(contents(work_ / "out/results.csv"),
              HasSubstr(fmt::format(",{},", whole["parameters"]["alpha"]["mean"].get<double>())));
  EXPECT_TRUE(exists(work_ / "out/groups/2/figures/corner.svg"));
  EXPECT_EQ(here("inlier predict out/groups/2 --grid x=0:1:2").status, 0);
  EXPECT_FALSE(exists(work_ / "out/report.html"));
  EXPECT_EQ(here("inlier report out").status, 0);
  EXPECT_THAT(contents(work_ / "out/report.html"), HasSubstr("--no-figures --group LABEL"));
}

TEST_F(CatalogueCommand, ResumesAfterAKill) {
  work_.write("stars.csv", Survey(60, 10, 20).shuffle().csv());
  // Its output soon fills the pipe, so it cannot finish first.
  const Ran killed = here("mkfifo pipe; '" COMMAND_PATH "'" + fit_.substr(fit_.find(' ')) +
                          " --out out --json > pipe & (head -n 3; kill -KILL $!) < pipe; wait");
  EXPECT_FALSE(exists(work_ / "out/points.csv")) << killed.err;
  expect_resumed_as_if_never_stopped();
}

TEST_F(CatalogueCommand, ResumesAfterAFullDisk) {
  const Ran full = here("ulimit -f 20; " + fit_ + " --out out");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, AllOf(HasSubstr("cannot write out/groups.journal"), HasSubstr("are kept")));
  expect_resumed_as_if_never_stopped();
}

TEST_F(CatalogueCommand, TakesManyFiles) {
  work_.write("lc/a.csv", "x,y\n1,1.1\n2,1.9\n3,3.2\n4,3.9\n5,5.05\n");
  work_.write("lc/b.csv", "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.9\n5,10.05\n");
  work_.write("model.txt", "a ~ normal(0, 9); y ~ normal(a*x, 0.1)");
  const Ran listed = here("inlier fit lc/*.csv model.txt --by-file");
  EXPECT_THAT(listed.out, AllOf(StartsWith("file,ok,"), HasSubstr("\nb.csv,true,sound,5,5,0,2.0")));
  EXPECT_EQ(here("inlier fit --by-file lc \"$(cat model.txt)\"").out, listed.out);
  EXPECT_THAT(here("inlier fit lc --by-file").out, HasSubstr(",slope,"));
  EXPECT_THAT(
      here("inlier compare lc/* model.txt 'm ~ normal(0, 9); y ~ normal(m, 2)' --by-file").out,
      HasSubstr(",best,model.probability,"));
}

TEST_F(CatalogueCommand, RefusesWhatMakesNoSense) {
  for (const auto& [line, complaint] :
       {std::pair("fit stars.csv --group 1", "need --by"),
        {"fit stars.csv --by star --by-file", "excludes"},
        {"fit stars.csv --by star --truth nope", "nope"},
        {"fit stars.csv --by row", "is not a column"},
        {"fit stars.csv --by star --group 77", "no group '77'"},
        {"compare stars.csv line.inlier --by star", "at least two models"},
        {"fit stars.csv 'y ~ a*sinn(x)' --by star --out out", "sinn"}}) {
    const Ran ran = here(std::string("inlier ") + line);
    EXPECT_EQ(ran.status, 2) << line;
    EXPECT_THAT(ran.err, HasSubstr(complaint));
  }
  EXPECT_FALSE(exists(work_ / "out"));
}

}  // namespace
}  // namespace inlier::test
