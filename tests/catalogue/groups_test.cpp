#include "catalogue/survey.hpp"

namespace inlier::test {
namespace {

using testing::StartsWith;

std::vector<std::string> labels_of(const Groups& groups) {
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < groups.size(); ++i) labels.push_back(groups.label(i));
  return labels;
}

Groups by_id(const std::string& cells) {
  std::string text = "id,y\n";
  std::istringstream words(cells);
  for (std::string word; words >> word;) text += word + ",1\n";
  return Groups::by(table_of(text, {.labels = {"ID"}}), {"ID"});
}

const Model& mean() {
  static const Model model("m ~ flat(); y ~ normal(m, 1)");
  return model;
}

TEST(Grouping, ComeInTheOrderOfTheirLabels) {
  EXPECT_THAT(labels_of(by_id("10 9 -1 9.0 -0 0")), ElementsAre("-1", "0", "9", "10"));
  EXPECT_THAT(labels_of(by_id("g10 g2 7 G3 g2b g02")),
              ElementsAre("7", "G3", "g02", "g2", "g2b", "g10"));
  const Table wells = table_of("plate,well,y\n2,A,1\n1,B,1\n1,A,1\n2,A,2\n");
  EXPECT_THAT(labels_of(Groups::by(wells, {"plate", "well"})), ElementsAre("1,A", "1,B", "2,A"));
  const Table commas = table_of("a,b,y\n\"p,q\",r,1\np,\"q,r\",1\n");
  EXPECT_THAT(labels_of(Groups::by(commas, {"a", "b"})), ElementsAre(R"(p,"q,r")", R"("p,q",r)"));
}

TEST(Grouping, LabelsThatAreOneNumberStayApart) {
  EXPECT_THAT(labels_of(by_id("1.1 1.10 007 7 1E5 10E4")),
              ElementsAre("1.1", "1.10", "007", "7", "10E4", "1E5"));
  const Groups gaia = by_id("5937083312263887616 5937083312263887617");
  EXPECT_EQ(gaia.size(), 2);
  EXPECT_EQ(gaia.find("5937083312263887617"), 1);
  EXPECT_EQ(by_id("3 4").find("4.0"), 1);
}

TEST(Grouping, ALongInterleavedTableIsFoundInBatches) {
  std::vector<double> labels;
  std::vector<double> values;
  for (int row = 0; row < 200'000; ++row) {
    labels.push_back(row % 5);
    values.push_back(100 * (row % 5) + (row % 2 == 0 ? 1 : -1));
  }
  const Fitted fitted(Groups::by(Table().add("g", labels).add("y", values), {"g"}), {mean()});
  for (std::size_t group = 0; group < 5; ++group) {
    EXPECT_EQ(fitted.results[group].used, 40'000);
    EXPECT_NEAR(fitted.results[group].models.at(0).parameters[0].mean, 100.0 * group, 0.002);
  }
}

TEST(Grouping, UsersNamesStayTextAndNeverClash) {
  const Table table = table_of("rows,y\n=cmd(),1\n\"a,\"\"b\",2\n-4,3\n");
  const Fitted fitted(Groups::by(table, {"rows"}),
                      {Model("ess ~ flat(); a = 2*ess; a_sd = 3*ess; y ~ normal(ess, 1)")});
  EXPECT_THAT(fitted.csv,
              AllOf(StartsWith("rows,ok,verdict,fit.rows,used,outliers,parameter.ess,"),
                    HasSubstr(",a,a_sd,a_low,a_high,a_median,a_constraint,parameter.a_sd,"),
                    HasSubstr("\n-4,true,"), HasSubstr("\n'=cmd(),true,"),
                    HasSubstr("\n\"a,\"\"b\",true,")));
  EXPECT_EQ(Catalogue::folder_of_group("out", "J0101+2.5"), "out/groups/J0101+2.5");
  for (const char* label : {"..", "../x", "/", "a b"}) {
    const std::filesystem::path folder = Catalogue::folder_of_group("out", label);
    EXPECT_EQ(folder.lexically_normal().parent_path(), "out/groups") << label;
    EXPECT_NE(folder, Catalogue::folder_of_group("out", "a_b"));
  }
}

TEST(Grouping, AGroupMayLackALabelThatTheTableHas) {
  const Groups groups =
      Groups::by(table_of("g,flag,y\n1,ok1,1\n1,bad1,90\n2,bad2,3\n2,ok1,5\n"), {"g"});
  const auto model = [](const std::string& label) {
    return std::vector{Model(mean().text() + "known_outliers(flag == \"" + label + "\")")};
  };
  const Fitted fitted(groups, model("bad1"));
  EXPECT_NEAR(fitted.results[0].models.at(0).parameters[0].mean, 1, 0.1);
  EXPECT_NEAR(fitted.results[1].models.at(0).parameters[0].mean, 4, 0.1);
  const Scratch scratch;
  fit_group(groups, "2", model("bad1")).save(scratch / "2");
  EXPECT_TRUE(Fit::load(scratch / "2").outliers().empty());
  EXPECT_THAT(error_of([&] { fit_groups(groups, model("bad3")); }), HasSubstr("Did you mean"));
}

TEST(Grouping, FilesServeAsGroups) {
  const Scratch scratch;
  scratch.write("in/b10.csv", "y,q\n4,0\n50,1\n6,0\n");
  scratch.write("in/b2.csv", "q;Y\n0;1,5\n");
  scratch.write("in/empty.csv", "");
  scratch.write("in/.hidden", "x");
  const Groups groups = Groups::of_files({scratch / "in"}, {}, {"q == 0"});
  EXPECT_THAT(labels_of(groups), ElementsAre("b2.csv", "b10.csv", "empty.csv"));
  const Fitted fitted(groups, {mean()}, {}, {.folder = scratch / "out"});
  EXPECT_NEAR(fitted.results[0].models.at(0).parameters[0].mean, 1.5, 0.1);
  EXPECT_NEAR(fitted.results[1].models.at(0).parameters[0].mean, 5, 0.1);
  EXPECT_THAT(fitted.results[2].reason, HasSubstr("empty.csv"));
  EXPECT_THAT(contents(scratch / "out/points.csv"),
              testing::MatchesRegex("row,file,Y,curve,.*\n1,b2.csv,1.5,1.*,1\n1,b10.csv,4,.*,1\n"
                                    "2,b10.csv,50,,,,,0\n3,b10.csv,6,.*,1\n"));

  scratch.write("in/b2.csv", "q;Y\n0;1,6\n");
  EXPECT_THAT(error_of([&] { fit_groups(groups, mean(), {}, {scratch / "out"}); }),
              HasSubstr("a change in the data"));
  scratch.write("other/b2.csv", "y\n1\n");
  EXPECT_THAT(Groups::of_files({scratch / "in", scratch / "other"}).label(0),
              testing::EndsWith("in/b2.csv"));
  EXPECT_THAT(error_of([&] { Groups::of_files({scratch / "none.csv"}); }), HasSubstr("none.csv"));
  EXPECT_THAT(error_of([&] { Groups::of_files({scratch / "in", scratch / "in/b2.csv"}); }),
              HasSubstr("is given twice"));
}

}  // namespace
}  // namespace inlier::test
