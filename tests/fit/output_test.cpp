#include <nlohmann/json.hpp>
#include <sstream>

#include "helpers.hpp"
#include "support/numbers.hpp"

namespace inlier::test {
namespace {

using Json = nlohmann::json;

std::string first_line(const std::filesystem::path& file) {
  const std::string text = contents(file);
  return text.substr(0, text.find('\n'));
}

Fit quick_fit() { return fit(line_table(), line_model("plain"), {.draws = 10}); }

TEST(Numbers, HaveAsManyDigitsAsTheErrorResolves) {
  EXPECT_EQ(resolved(2457000.1234512, 0.00002), "2457000.123451");
  EXPECT_EQ(resolved_error(2457000.1234512, 0.00002), "0.000020");
  EXPECT_EQ(resolved(3.1234e-15, 1e-15), "3.1e-15");
  EXPECT_EQ(resolved(3.1234e-15, 2e-17), "3.123e-15");
  EXPECT_EQ(resolved(-61285.2, 9667.9), "-61300");
  EXPECT_EQ(resolved(5.04e40, 3e38), "5.040e+40");
  EXPECT_EQ(resolved(1.23456, 0.0999), "1.23");
  EXPECT_EQ(resolved(-0.001, 0.5), "0.00");
  EXPECT_EQ(resolved(1e-20, 1e-15), "0");
  EXPECT_EQ(resolved(2.5, 0), "2.5");
}

TEST(Summary, FoldsLongVectorsAndShowsBothKindsOfProbability) {
  const Fit result = fit(line_table(), line_model("per_point"));
  EXPECT_THAT(result.summary(),
              AllOf(HasSubstr("16 more of p"), Not(HasSubstr("p[20]")), HasSubstr("90% from"),
                    testing::ContainsRegex(
                        "19 +1.000 +72 +44 +2 +6[45]\\.[0-9] +-2[01]\\.[0-9] +0.6[5-8]")));
  EXPECT_THAT(result.summary({.quantiles = true, .unfolded = true}),
              AllOf(HasSubstr("p[20]"), HasSubstr("16%")));
}

TEST(Json, HasTheDocumentedKeys) {
  std::ostringstream text;
  fit(table_of("y\n1\nNA\n2\n50\n"),
      Model("m ~ normal(0, 5); k = 2; y ~ outliers(normal(m, 1), normal(0, 30), 0.01)"))
      .write_json(text);
  const Json json = Json::parse(text.str());
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["data"],
            Json::parse(R"({"source": "data.csv", "rows": 4, "used": 3, "skipped": [2]})"));
  EXPECT_EQ(json["outliers"], Json::parse(R"([{"row": 4, "probability": 1.0}])"));
  for (const char* key : {"mean", "sd", "median", "low", "high", "q16", "q84", "ess_bulk",
                          "ess_tail", "r_hat", "map"}) {
    EXPECT_TRUE(json["parameters"]["m"].at(key).is_number()) << key;
  }
  EXPECT_TRUE(json["parameters"]["k"].at("r_hat").is_null());
  EXPECT_TRUE(json.at("evidence").is_null());
  EXPECT_EQ(json["modes"][0]["parameters"]["m"]["mean"], json["parameters"]["m"]["mean"]);
  EXPECT_GT(json["sampler"].at("evaluations"), 1000);
  EXPECT_EQ(json["verdict"]["ok"], true);
}

TEST(Save, TheFolderHoldsTheDrawsExactlyAndEnoughToFitAgain) {
  const Scratch scratch;
  const Fit result = fit(line_table(), line_model("global"));
  result.save(scratch / "a/fit/");
  EXPECT_THAT(
      scratch.listing(),
      ElementsAre("a", "a/fit", "a/fit/draws.csv", "a/fit/figure_options.json", "a/fit/figures",
                  "a/fit/figures/corner.svg", "a/fit/figures/fit.svg", "a/fit/figures/model.dot",
                  "a/fit/figures/model.svg", "a/fit/figures/outliers.svg",
                  "a/fit/figures/trace.svg", "a/fit/model.inlier", "a/fit/points.csv",
                  "a/fit/report.html", "a/fit/summary.json"));
  EXPECT_EQ(first_line(scratch / "a/fit/points.csv"),
            "row,x,y,yerr,curve,curve_sd,residual,outlier_probability,used");
  EXPECT_THAT(first_line(scratch / "a/fit/draws.csv"),
              testing::StartsWith("chain,draw,alpha,beta,sigma_out,frac,lp__,"));
  const std::vector<double> saved = Table::read(scratch / "a/fit/draws.csv").column(2).numbers;
  EXPECT_THAT(result.draws("alpha"), testing::ElementsAreArray(saved));
  const Table points = Table::read(scratch / "a/fit/points.csv");
  for (const Model& model :
       {Model::read(scratch / "a/fit/model.inlier"), Model(result.model().text())}) {
    const Fit again = fit(points, model);
    EXPECT_THAT(again.draws("alpha"), testing::ElementsAreArray(saved));
  }
}

TEST(Save, UsersTextStaysTextAndNamesStayDistinct) {
  const Scratch scratch;
  fit(table_of("=cmd,curve\n\"=1+1\",1\n\"a,\"\"b\",2\n'x,NA\n"),
      Model("draw[`=cmd`] ~ normal(0, 1); chain ~ normal(0, 1); curve ~ normal(draw[`=cmd`] + "
            "chain, 1)"),
      {.draws = 4})
      .save(scratch / "fit");
  EXPECT_THAT(contents(scratch / "fit/points.csv"),
              AllOf(HasSubstr("row,'=cmd,data.curve,curve,"), HasSubstr("\n1,'=1+1,1,"),
                    HasSubstr("\n2,\"a,\"\"b\",2,"), HasSubstr("\n3,''x,,,,,,0\n")));
  EXPECT_THAT(first_line(scratch / "fit/draws.csv"),
              HasSubstr("draw[=1+1],\"draw[a,\"\"b]\",parameter.chain,"));
}

TEST(Save, ReplacesOnlyAnEarlierFit) {
  const Scratch scratch;
  fit(line_table(), line_model("global")).save(scratch / "fit");
  scratch.write("fit/notes.txt", "mine");
  quick_fit().save(scratch / "fit");
  EXPECT_EQ(contents(scratch / "fit/notes.txt"), "mine");
  EXPECT_THAT(contents(scratch / "fit/summary.json"), Not(HasSubstr("sigma_out")));

  scratch.write("work/model.inlier", "mine");
  const std::vector<std::string> before = scratch.listing();
  EXPECT_THAT(error_of([&] { quick_fit().save(scratch / "work"); }),
              HasSubstr("model.inlier is not part of an earlier fit"));
  EXPECT_THAT(error_of([&] { quick_fit().save(scratch / "fit/notes.txt/x"); }),
              HasSubstr("not a folder"));
  EXPECT_EQ(scratch.listing(), before);
}

TEST(Save, AnInterruptionLeavesThingsAsTheyWere) {
  const Scratch scratch;
  fit(line_table(), line_model("global")).save(scratch / "old");
  const std::vector<std::string> before = scratch.listing();
  const std::atomic<bool> stop = true;
  EXPECT_THROW(quick_fit().save(scratch / "old", &stop), Interrupted);
  EXPECT_THROW(quick_fit().save(scratch / "new/fit", &stop), Interrupted);
  EXPECT_EQ(scratch.listing(), before);
  EXPECT_THAT(contents(scratch / "old/model.inlier"), HasSubstr("sigma_out"));
}

}  // namespace
}  // namespace inlier::test
