#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "table/table_helpers.hpp"

namespace inlier::test {
namespace {

std::vector<std::uint32_t> meeting(const std::string& condition) {
  return table::selected_list(table_of("id,q,flag,day,good\n"
                                       "5937083312263887616,0,,2020-03-01,True\n"
                                       "5937083312263887617,,bad,2020-03-02,False\n"
                                       "5937083312263887618,4,ok,2020-03-03,True\n")
                                  .where(condition));
}

std::string csv_of(const Prediction& prediction) {
  std::ostringstream text;
  prediction.write_csv(text);
  return text.str();
}

TEST(Where, ComparesNumbersLabelsIdentifiersAndDates) {
  EXPECT_THAT(meeting("Q == 0"), ElementsAre(0));
  EXPECT_THAT(meeting("1 < row <= 2"), ElementsAre(1));
  EXPECT_THAT(meeting("id == 5937083312263887617"), ElementsAre(1));
  EXPECT_THAT(meeting(R"(flag != "bad")"), ElementsAre(0, 2));
  EXPECT_THAT(meeting(R"(flag == "")"), ElementsAre(0));
  EXPECT_THAT(meeting(R"(day > "2020-03-01 12:00")"), ElementsAre(1, 2));
  EXPECT_THAT(meeting(R"(day == "2 March 2020")"), ElementsAre(1));
  EXPECT_THAT(meeting("good == false"), ElementsAre(1));
  EXPECT_THAT(meeting("not good"), ElementsAre(1));
}

TEST(Where, AMissingValueDecidesNothing) {
  EXPECT_THAT(meeting("q != 4"), ElementsAre(0));
  EXPECT_THAT(meeting("not q == 4"), ElementsAre(0));
  EXPECT_THAT(meeting("not sqrt(q - 1) > 2"), ElementsAre(2));
  EXPECT_THAT(meeting(R"(q == 4 or flag == "bad")"), ElementsAre(1, 2));
  EXPECT_THAT(table_of("q,y\n,1\n0,2\n").where("q == 0").notes(),
              ElementsAre(HasSubstr("left out 1 row")));
}

TEST(Where, RefusesWhatCannotBeMeant) {
  for (const auto& [condition, message] : {std::pair("q = 0", "write =="),
                                           {"flags == 0", "Did you mean 'flag'"},
                                           {"flag == bad", "double quotes"},
                                           {"flag > 1", "line 3"},
                                           {"q > 9", "no row"},
                                           {R"(day > "03/04/2020")", "year first"},
                                           {"day > 2020-03-02", "double quotes"},
                                           {"normal(0, 1)", "distribution"},
                                           {"q == 0; q == 1", "end of the condition"},
                                           {"", "expected"}}) {
    EXPECT_THAT(error_of([text = condition] { meeting(text); }), HasSubstr(message)) << condition;
  }
}

// The line example, with a row that must not be looked at before each of its own.
Table interleaved() {
  const Table line = line_table();
  std::string text = "x,y,yerr,q\n";
  for (std::size_t row = 0; row < line.rows(); ++row) {
    text += fmt::format("1e9,broken,-1,1\n{},{},{},0\n", line.column(0).numbers[row],
                        line.column(1).numbers[row], line.column(2).numbers[row]);
  }
  return table_of(text);
}

TEST(Where, FitsAsIfTheOtherRowsWereGoneButKeepsTheNumbers) {
  const Model model = line_model("global");
  const Fit clean = fit(line_table(), model);
  const Fit selected = fit(interleaved().where("q == 0"), model);
  EXPECT_EQ(selected.parameters().front().mean, clean.parameters().front().mean);
  std::vector<std::size_t> doubled = outlier_rows(clean);
  for (std::size_t& row : doubled) row *= 2;
  EXPECT_EQ(outlier_rows(selected), doubled);
  EXPECT_EQ(selected.outlier_probability()[3], clean.outlier_probability()[1]);
  EXPECT_TRUE(std::isnan(selected.observations()[0].curve[0]));
  EXPECT_THAT(selected.summary(),
              HasSubstr("20 of 40 rows used; 20 left out by --where 'q == 0'\n"));
  EXPECT_EQ(points_of(selected.figure("fit").panels.front(), "curve").y,
            points_of(clean.figure("fit").panels.front(), "curve").y);

  const Scratch scratch;
  selected.save(scratch / "fit");
  const Fit reopened = Fit::load(scratch / "fit");
  EXPECT_EQ(reopened.summary(), selected.summary());
  EXPECT_EQ(csv_of(reopened.predict_fitted()), csv_of(clean.predict_fitted()));
  const Table inputs = table_of("x\n5\n6\n");
  EXPECT_EQ(reopened.predict(inputs.where("x > 5")).mean.at(0), clean.predict(inputs).mean.at(1));
}

TEST(Where, AProcessSeesOnlyTheSelectedRows) {
  const Table whole = gp_table().where("row <= 15");
  const Fit selected = fit(whole, gp_model("rbf"));
  const Fit alone = fit(table::only_selected(whole), gp_model("rbf"));
  EXPECT_EQ(selected.parameters().front().mean, alone.parameters().front().mean);
  EXPECT_EQ(selected.observations()[0].curve[3], alone.observations()[0].curve[3]);
}

TEST(SavedColumns, KeepDatesUnitsAndIdentifiers) {
  const Table table = table_of(
      "day,flux (mJy),id,on\n"
      "13/01/1970 06:00,1,-5937083312263887616,TRUE\n"
      "14/01/1970 06:00,2,-5937083312263887617,FALSE\n"
      "15/01/1970 06:00,4,-5937083312263887617,TRUE\n");
  const Fit result = fit(table, Model("a ~ normal(0, 9); b[id] ~ normal(0, 9)\n"
                                      "flux ~ normal(a*day + b[id], 1 + on)"));
  EXPECT_EQ(result.parameters().back().name, "b[-5937083312263887617]");
  EXPECT_THAT(result.verdict().notes, testing::Contains(HasSubstr("days since 1970-01-01")));
  const Scratch scratch;
  result.save(scratch / "fit");
  EXPECT_THAT(contents(scratch / "fit/points.csv"),
              HasSubstr("\n1,1970-01-13T06:00:00,1,-5937083312263887616,TRUE,"));
  const Fit reopened = Fit::load(scratch / "fit");
  EXPECT_EQ(csv_of(reopened.predict_fitted()), csv_of(result.predict_fitted()));
  EXPECT_THAT(lettering_of(reopened.figure("fit")),
              AllOf(HasSubstr("flux (mJy)"), HasSubstr("(days since 1970-01-01)")));
  const auto at = [&](const std::string& day) {
    return reopened.predict(grid(std::vector<std::string>{day, "id=-5937083312263887616"})).mean;
  };
  EXPECT_EQ(at("day=1970-01-11:1970-01-21:3"), at("day=10:20:3"));
}

TEST(SavedColumns, PredictionRefusesAnotherScale) {
  const Fit result =
      fit(table_of("t (s),y\n1,1\n2,2\n"), Model("a ~ normal(0, 9); y ~ normal(a*t, 1)"));
  const auto at = [&](const std::string& text) { return result.predict(table_of(text)).mean; };
  EXPECT_EQ(at("T\n3\n"), at("t (s)\n3\n"));
  EXPECT_THAT(error_of([&] { at("t (ms)\n3\n"); }), HasSubstr("the fit has it in s"));
  EXPECT_THAT(error_of([&] { at("t\n2020-01-01\n"); }), HasSubstr("days since"));
}

TEST(SavedColumns, ANumberAmongDatesStaysALabel) {
  const Fit result = fit(table_of("d,y,pi (keV)\n2020-01-01,1,0\n2020-01-02,2,0\n2019,3,0\n"),
                         Model("b[d] ~ normal(0, 9); y ~ normal(pi*b[d], 1)"));
  const Scratch scratch;
  result.save(scratch / "fit");
  EXPECT_EQ(Fit::load(scratch / "fit").summary(), result.summary());
  EXPECT_THAT(result.summary(), HasSubstr("# columns: d, y\n"));
}

TEST(SavedColumns, DatesThatWereFittedAsLabelsStillMatch) {
  const Table table = Table().add_labels("night", {"25/03/2020", "01/04/2020"}).add("y", {1, 9});
  const Fit result = fit(table, Model("b[night] ~ normal(0, 99); y ~ normal(b[night], 1)"));
  EXPECT_NEAR(result.predict(table_of("night\n2020-04-01\n")).mean.at(0), 9, 0.2);
}

}  // namespace
}  // namespace inlier::test
