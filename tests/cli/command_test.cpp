#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"

namespace inlier::test {
namespace {

TEST_F(Command, FitsTheDemo) {
  const Ran ran = shell("inlier fit line_outlier.dat line_global.inlier");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("Outliers: 3 rows"), HasSubstr("\n  19 "),
                             HasSubstr("Verdict: sound")));
  EXPECT_EQ(ran.err, "");
}

TEST_F(Command, ShowsHowATableIsRead) {
  work_.write("a.csv", "A title\nx;flux (mJy);q\n1;2,5;0\n2;NA;0\n3;oops;1\n4;1,25;0\n");
  const std::string show = "inlier table " + (work_ / "a.csv").string();
  const Ran ran = shell(show);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("separated by semicolons; header on line 2"),
                             testing::ContainsRegex(R"(flux \(mJy\) +number +mJy +1)")));
  EXPECT_THAT(ran.err, HasSubstr("line 5 (row 3), column 'flux (mJy)': 'oops' is not a number"));
  const auto json =
      nlohmann::json::parse(shell(show + " --json --where 'q == 0' --where 'x > 1'").out);
  EXPECT_EQ(json["rows"], 2);
  EXPECT_EQ(json["columns"][1]["sum"], 1.25);
  EXPECT_EQ(json["columns"][1]["missing"], 1);
  EXPECT_EQ(shell(R"(printf 'x;y\n1;1,234\n' | inlier table -)").status, 2);
  EXPECT_THAT(shell(R"(printf 'x;y\n1;1,234\n' | inlier table - --decimal point)").out,
              HasSubstr("1234"));
  EXPECT_THAT(
      shell("gzip < line_outlier.dat | inlier fit - line_global.inlier --where 'x > 0'").out,
      HasSubstr("19 of 20 rows used"));
}

TEST_F(Command, ComparesModels) {
  const Ran ran = shell("cd ../gp; inlier compare gp_seed.csv gp_rbf.inlier gp_matern32.inlier");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("ranked by evidence"), HasSubstr("cannot tell gp_rbf.inlier")));
  EXPECT_EQ(shell("inlier compare line_outlier.dat line_plain.inlier").status, 2);
}

TEST_F(Command, PredictsFromAFolderAlone) {
  const std::string folder = (work_ / "fit").string();
  ASSERT_EQ(shell("inlier fit - line_global.inlier --sampler nested --out " + folder +
                  " < line_outlier.dat")
                .status,
            0);
  const Ran ran = shell("cd /; inlier predict --grid x=0:100:3 " + folder);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, testing::StartsWith("x,mean,sd,low,high,new_low,new_high\n0,31."));
  EXPECT_THAT(ran.err, HasSubstr("the median of the fitted rows"));
  EXPECT_EQ(shell("inlier predict " + folder + " --grid t=0:1:2").status, 2);
}

TEST_F(Command, ReportKeepsTheSavedOptionsAndTakesOthers) {
  const std::string folder = (work_ / "fit").string();
  const auto drawn = [&] { return contents(work_ / "fit/figures/fit.svg"); };
  ASSERT_EQ(shell("inlier fit ../gp/gp_seed.csv 'm ~ flat(); y ~ normal(m*x, 1)' --truth truth "
                  "--ylabel '\\mu' --no-figures --out " +
                  folder)
                .status,
            0);
  EXPECT_FALSE(exists(work_ / "fit/report.html"));
  EXPECT_EQ(shell("cd /; inlier report " + folder).out, folder + "/report.html\n");
  EXPECT_THAT(drawn(), AllOf(HasSubstr(">truth<"), HasSubstr(">μ<")));
  EXPECT_THAT(contents(work_ / "fit/report.html"), HasSubstr("gp_seed.csv 'm ~ flat(); y"));

  EXPECT_THAT(shell("inlier report --mark outlier " + folder).err, HasSubstr("give the table too"));
  EXPECT_THAT(shell("inlier report " + folder + " line_outlier.dat").err, HasSubstr("has 20 rows"));
  EXPECT_EQ(
      shell("inlier report --mark outlier --truth '' " + folder + " ../gp/gp_seed.csv").status, 0);
  EXPECT_THAT(drawn(),
              AllOf(HasSubstr("marked: outlier"), Not(HasSubstr(">truth<")), HasSubstr(">μ<")));
}

TEST_F(Command, PlotsOnlyOnATerminal) {
  const std::string line = "'" COMMAND_PATH "' fit line_outlier.dat line_global.inlier";
  EXPECT_THAT(shell(line).out, Not(HasSubstr("┤")));
  EXPECT_THAT(shell("script -qc \"" + line + "\" /dev/null < /dev/null").out,
              AllOf(HasSubstr("┤"), HasSubstr("█")));
}

TEST_F(Command, ReadsStandardInputAndAModelInQuotes) {
  const Ran ran = shell(
      "inlier fit --columns t,v,e - 'm ~ flat(); v ~ normal(m, 1)' --json --interval 0.6827 "
      "--out " +
      (work_ / "fit").string() + " < line_outlier.dat");
  EXPECT_EQ(ran.status, 1);  // The rows scatter far more than 1.
  EXPECT_EQ(nlohmann::json::parse(ran.out)["verdict"]["diagnostics"].back()["code"], "poor_fit");
  const auto mean = nlohmann::json::parse(ran.out)["parameters"]["m"];
  EXPECT_NEAR(mean["low"].get<double>(), 50.5 - 1 / std::sqrt(20), 0.07);
  EXPECT_EQ(ran.out, contents(work_ / "fit/summary.json"));
}

TEST_F(Command, AnUntrustworthyFitIsPrintedWithStatusOne) {
  const Ran ran = shell("inlier fit line_outlier.dat line_global.inlier --draws 10");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("alpha"), HasSubstr("do not trust")));
}

TEST_F(Command, NeedsNoModel) {
  const Ran ran = shell("inlier fit line_outlier.dat --outliers none --no-scatter --yerr '2*yerr'");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("noise.sd = 2*yerr"), HasSubstr("intercept + normal(0, noise.sd)")));
}

TEST_F(Command, BadInputGivesStatusTwoAndNoResult) {
  for (const auto& [arguments, message] : {
           std::pair{"", "Examples:"},
           {"fti", "Did you mean 'fit'?"},
           {"fit line_outlier.dat line_plain.inlier --x y", "excludes"},
           {"fit line_outlier.dat --yerr dy", "'dy' is not a column"},
           {"fit absent.csv line_plain.inlier", "absent.csv"},
           {"fit line_outlier.dat absent.inlier", "absent.inlier"},
           {"fit line_outlier.dat line_plain.inlier --sed 1", "Did you mean '--seed'?"},
           {"fit line_outlier.dat line_plain.inlier --draws many", "--draws"},
           {"fit line_outlier.dat line_plain.inlier --out exact.json", "not a folder"},
           {"fit line_outlier.dat line_plain.inlier --truth z", "no column 'z'"},
           {"fit line_outlier.dat line_plain.inlier --label alpha", "NAME=LABEL"},
           {"fit line_outlier.dat line_plain.inlier --parameters beta,alhpa", "mean 'alpha'?"},
           {"report .", "holds no saved fit"},
           {"check line_outlier.dat 'y ~ a*b'", "cannot determine"},
           {"fit line_outlier.dat line_plain.inlier > /dev/full", "standard output"},
       }) {
    const Ran ran = shell(std::string("inlier ") + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST_F(Command, ChecksAndHelps) {
  EXPECT_THAT(shell("inlier check line_outlier.dat line_global.inlier").out,
              HasSubstr("ready to fit"));
  EXPECT_EQ(nlohmann::json::parse(shell("inlier check line_outlier.dat line_plain.inlier --json")
                                      .out)["names"]["parameters"][1],
            "beta");
  EXPECT_THAT(shell("inlier fit --help").out, HasSubstr("Examples:"));
}

TEST_F(Command, EveryInstructionSetFlagsTheSameRows) {
  EXPECT_THAT(
      shell("export INLIER_SIMD=baseline; inlier fit line_outlier.dat line_global.inlier").out,
      AllOf(HasSubstr("(baseline)"), HasSubstr("Outliers: 3 rows")));
  EXPECT_EQ(
      shell("export INLIER_SIMD=abacus; inlier fit line_outlier.dat line_global.inlier").status, 2);
}

TEST_F(Command, AFailedWriteLeavesNoFolder) {
  const Ran ran =
      shell("trap '' XFSZ; ulimit -f 20; inlier fit line_outlier.dat line_plain.inlier --out " +
            (work_ / "fit").string());
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("draws.csv"));
  EXPECT_THAT(work_.listing(), ElementsAre());
}

TEST_F(Command, ShowsABarOnATerminalAndStopsAtControlC) {
  const std::string data = in_project("examples/line/line_outlier.dat");
  const std::string model = in_project("examples/line/line_per_point.inlier");
  const std::string out = work_ / "fit";
  int terminal = 0;
  const pid_t child = forkpty(&terminal, nullptr, nullptr, nullptr);
  ASSERT_GE(child, 0);
  if (child == 0) {
    execl(COMMAND_PATH, "inlier", "fit", data.c_str(), model.c_str(), "--warmup", "10000000",
          "--out", out.c_str(), nullptr);
    _exit(127);
  }
  std::string shown;
  bool pressed = false;
  for (char c = 0; read(terminal, &c, 1) == 1;) {
    shown += c;
    if (!pressed && shown.ends_with("acceptance")) pressed = write(terminal, "\x03", 1) == 1;
  }
  int status = 0;
  waitpid(child, &status, 0);
  close(terminal);
  EXPECT_THAT(shown, AllOf(HasSubstr("warming up"), HasSubstr("step "), HasSubstr("interrupted")));
  EXPECT_EQ(WEXITSTATUS(status), 130);
  EXPECT_THAT(work_.listing(), ElementsAre());
}

TEST_F(Command, SimulatesSeveralTablesAndComparesModelsOfThem) {
  const std::string model =
      " 'a ~ normal(0, 9); u.y ~ normal(a*u.x, 0.1); v.y ~ normal(a*v.x, 0.1)' ";
  const std::string simulate =
      "inlier simulate" + model + "--grid u.x=0:1:9 --grid v.x=1:2:5 --set a=pi/2";
  const std::string here = "cd '" + (work_ / "").string() + "'; ";
  EXPECT_THAT(shell(simulate).err, HasSubstr("--table: u, v"));
  const Ran made = shell(here + simulate + " --table u > u.csv;" + simulate + " --table v > v.csv");
  EXPECT_THAT(made.err, HasSubstr("a = 1.570796327"));
  const Ran compared =
      shell(here + "inlier compare --data u=u.csv --data v=v.csv" + model +
            "'a ~ normal(0, 9); u.y ~ normal(a, 0.1); v.y ~ normal(a, 0.1)' --out both");
  EXPECT_EQ(compared.status, 0) << compared.err;
  EXPECT_THAT(compared.out,
              AllOf(HasSubstr("v = v.csv: 5 rows"), HasSubstr("strongly favour model 1")));
  EXPECT_EQ(shell(here + "inlier report both").status, 0);
  EXPECT_EQ(shell(here + "inlier fit u.csv --data v=v.csv 'y ~ a*x' --by x").status, 2);
}

}  // namespace
}  // namespace inlier::test
