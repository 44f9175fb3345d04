#include <cmath>

#include "table/table_helpers.hpp"

namespace inlier::test {
namespace {

TEST(Read, EverySavedFormGivesTheSameTable) {
  for (const std::string text : {
           "x,y\n1,2.5\n-3,40\n",
           "x, y\n1, 2.5\n-3, 4e1",
           "x\ty\n1\t2.5\n-3\t40\n",
           "  x    y\n  1  2.5\n -3   40\n",
           "x;y\n1;2,5\n-3;40\n",
           "x|y\n1|2.5\n-3|40\n",
           "1 2.5\n-3 40\n",
           "1,2.5\n−3,+40\n",
           "\xEF\xBB\xBFx,y\r\n1,2.5\r\n-3,40\r\n",
           "x,y\r1,2.5\r-3,40\r",
           "\"x\",\"y\"\n\"1\",\"2,5\"\n\"-3\",\"40\"\n",
           "# made by hand\n# x y\n1 2.5 # first\n\n# a gap\n-3 40\n",
           "x,y\n1,2.5 # first, of two\n-3,40\n",
           "Run 7 of the day\n\nx,y\n1,2.5\n,\n-3,40\n\n",
           "x,y,\n1,2.5\n-3,40\n",
           "x   y\n--- ---\n1 2.5\n-3 40\n",
           "# x [s] y [m]\n# at noon\n#------\n1 2.5\n-3 40\n",
           "A padded title,\n,\nx,y\n1,2.5\n-3,40\n",
           "x,y\n1,2.5,\n-3,40,\n",
           ",x,y,\n,1,2.5,\n,-3,40,\n",
           "x,y\r\r\n1,2.5\r\r\n-3,40\r\r\n",
           "sep=;\nx;y\n1;2,5\n-3;40\n",
           "x y\n1 2,5\n-3 40\n",
           "x,y\n1D0,0.25d+01\n-3,4.0D1\n",
           "x,y\ns,mJy\n1,2.5\n-3,40\n",
           "x\ty\n[s]\t[m]\n---\t---\n1\t2.5\n-3\t40\n",
           "x\ty\nN\t10N\n1\t2.5\n-3\t40\n",
           "x (s)  y (W m-2)\n1 2.5\n-3 40\n",
           "# x y\n# s m\n1 2.5\n-3 40\n",
           "# Columns: x, y\n1 2.5\n-3 40\n",
           "% Run 7\n% x y\n1 2.5\n-3 40\n",
           "Two words\nx y\n1 2.5\n-3 40\n",
           "Run 7, of the day\nx,y\n1,2.5\n-3,40\n",
           "Operator,Ada\nGain,4\nx,y\n1,2.5\n-3,40\n",
           "It says \"hello, twice\n\nData:  x  y\n 1 2.5\n-3 40\n",
           "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| -3 | 40 |\n",
           "+----+-----+\n|  x |   y |\n+----+-----+\n|  1 | 2.5 |\n| -3 |  40 |\n+----+-----+\n",
           "x,y\n1,2.5\n-3,40\n\nSource: the roof, 2020\n",
           "x,y\n1,2.5\n-3,40\nTotal,42.5\n",
           "x y\n1 2.5\n-3 40\n(2 rows selected)\n",
           "x,y\n1,2.5\n-3,40\nEnd of file,\n",
           "x,y\n1,2.5\nx,y\n-3,40\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = table_of(text);
    ASSERT_THAT(names(table), ElementsAre("x", "y"));
    EXPECT_THAT(table.column(0).numbers, ElementsAre(1, -3));
    EXPECT_THAT(table.column(1).numbers, ElementsAre(2.5, 40));
    EXPECT_FALSE(table.column(1).obstacle);
  }
}

TEST(Read, NamesColumnsWithoutAHeader) {
  EXPECT_THAT(names(table_of("1\n2\n")), ElementsAre("y"));
  EXPECT_THAT(names(table_of("1 2 3\n")), ElementsAre("x", "y", "yerr"));
  EXPECT_THAT(names(table_of("1 2 3 4\n")), ElementsAre("col1", "col2", "col3", "col4"));
  EXPECT_THAT(error_of([] { fit(table_of("1 2 3 4\n"), line_model("plain")); }),
              HasSubstr("--columns"));
  EXPECT_THAT(names(table_of("1 2 3 4\n", {{"a", "b", "c", "d"}})),
              ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(table_of("u,v\n1,2\n", {{"a", "b"}}).rows(), 1);
  EXPECT_THAT(error_of([] { table_of("1 2\n", {{"a"}}); }),
              HasSubstr("1 name, but data.csv has 2 columns"));
}

TEST(Read, ACommentThatMayBeProseKeepsTheUsualNames) {
  const Table table = table_of("# some test data\n1 2 3\n");
  EXPECT_EQ(table.column(2).name, "data");
  EXPECT_EQ(table.column(2).alias, "yerr");
  EXPECT_EQ(table_of("# y x\n1 2\n").column(0).alias, "");
}

TEST(Read, MatchesAShortHeaderToItsRows) {
  EXPECT_THAT(names(table_of("x,y,\n1,2,\n3,4,a\n")), ElementsAre("x", "y", "col3"));
  EXPECT_THAT(names(table_of(",y\n0,2\n1,4\n")), ElementsAre("col1", "y"));
  EXPECT_THAT(names(table_of("   x  y\n0  1  2\n1  3  4\n")), ElementsAre("col1", "x", "y"));
  EXPECT_THAT(names(table_of("\"x\" \"y\"\n\"1\" 1 2\n\"2\" 3 4\n")),
              ElementsAre("col1", "x", "y"));
  EXPECT_THAT(names(table_of("#,x,y\n1,2,3\n")), ElementsAre("#", "x", "y"));
  EXPECT_THAT(names(table_of("#\tx\ty\n1\t2\t3\n")), ElementsAre("#", "x", "y"));
  EXPECT_EQ(table_of("A,NA\nB,2\nC,3\n").rows(), 3);
}

TEST(Read, DropsNoRowWithoutSaying) {
  EXPECT_THAT(table_of("id,y\n1,5\n#2,6\n# a remark\n3,7\n").notes(),
              ElementsAre(HasSubstr("1 line that could be data, first at line 3")));
  EXPECT_EQ(table_of("#1,2\n2,4\n").notes().size(), 1);
  EXPECT_EQ(table_of("y\n1\n\"\"\n3\n").rows(), 3);
  EXPECT_FALSE(table_of("element,y\nNa,1\nK,2\n").column(0).missing(0));
}

TEST(Read, SaysWhatItPassedOver) {
  const auto notes = [](const std::string& text) { return table_of(text).notes(); };
  EXPECT_THAT(notes("x,y\n1,2\n3,4\nMean,3\nN,2\n"), ElementsAre(HasSubstr("2 lines at the end")));
  EXPECT_THAT(notes("x,y\n1,2\nx,y\n3,4\n"),
              ElementsAre(HasSubstr("again 1 time, first at line 3")));
  EXPECT_THAT(notes("A title here today\n1 2\n3 4\n"), ElementsAre(HasSubstr("begin at line 2")));
  EXPECT_THAT(notes("1,abc\n2,3\n3,4\n"), ElementsAre(HasSubstr("line 1 has numbers in it")));
  EXPECT_THAT(notes("a,b\n1,2\n\nx,y,z\n1,2,3\n4,5,6\n"),
              ElementsAre(HasSubstr("line 2 has numbers")));
  EXPECT_THAT(notes("A title\n\nx,y\n1,2\n"), ElementsAre());
}

TEST(Read, AStrayWordIsNeitherHeaderNorFooter) {
  for (const auto& [text, line] : {std::pair("x,y\n1,err\n2,3\n3,4\n", "line 2"),
                                   {"x,y\n1,2\n2,3\n3,err\n", "line 4"},
                                   {"t,v\nerr,err\n2,3\n3,4\n", "line 2"},
                                   {"t,v\n1,2\n2,3\nerr,err\n", "line 4"},
                                   {"1,2\n2,3\nno,data\n3,4\n", "line 3"},
                                   {"y\n1\n2\nerr\n", "line 4"},
                                   {"x y\n1 2\n2 3\n\nerr 4\n", "line 5"},
                                   {"x,y\n1,2\n#DIV/0!,3\n3,4\n", "line 3"}}) {
    EXPECT_THAT(table_of(text).stray_cells(), testing::Contains(HasSubstr(line))) << text;
  }
}

TEST(Read, KnowsUnits) {
  EXPECT_THAT(names(table_of("t\tg\nN\tS\n2\ta\n")), ElementsAre("t", "g"));
  for (const std::string text :
       {"t (d),flux [mJy]\n1,2\n", "t,flux\nd,mJy\n1,2\n", "t / d,flux / mJy\n1,2\n",
        "t flux\n(d) (mJy)\n1 2\n", "# t [d] flux [mJy]\n1 2\n"}) {
    const Table table = table_of(text);
    EXPECT_EQ(table.column(0).unit + table.column(1).unit, "dmJy") << text;
    EXPECT_EQ(check(table, Model("a ~ flat(); FLUX ~ normal(a*t, 1)")).names.columns.size(), 2);
  }
  EXPECT_EQ(table_of("log(L),[Fe/H]\n1,2\n").column(0).unit, "");
  const Model model("a ~ flat(); T ~ normal(a*t, 1)");
  EXPECT_THAT(check(table_of("t (s),T (K)\n1,2\n"), model).names.columns,
              ElementsAre("t (s)", "T (K)"));
  EXPECT_THAT(error_of([&] { check(table_of("t,T (K),T (C)\n1,2,3\n"), model); }),
              HasSubstr("'T (K)' or 'T (C)'"));
}

TEST(Read, PlacesAlignedCellsByPosition) {
  const Table blanks =
      table_of("name       x     y\nM31      1.5    20\nNGC 253         30\nM33      2.5    40\n");
  EXPECT_EQ(blanks.column(0).label(1), "NGC 253");
  EXPECT_TRUE(blanks.column(1).missing(1));
  EXPECT_THAT(blanks.column(2).numbers, ElementsAre(20, 30, 40));
  const Table labels = table_of("star name   radial velocity\nHD 1   2.5\nHD 22   3.5\n");
  EXPECT_THAT(names(labels), ElementsAre("star name", "radial velocity"));
  EXPECT_EQ(labels.column(0).label(1), "HD 22");
  const Table mostly_blank = table_of("x    z    y\n1         5\n2         6\n3    9    7\n");
  EXPECT_THAT(mostly_blank.column(2).numbers, ElementsAre(5, 6, 7));
  EXPECT_THAT(table_of("when y\n1970-01-02 12:00:00 5\n1970-01-03 06:00:00 6\n").column(0).numbers,
              ElementsAre(1.5, 2.25));
  EXPECT_THAT(read_error("x    y    z\n1    2    3\n4    5\n6    7    8\n"), HasSubstr("line 3"));
}

TEST(Read, SpacesPartCellsBeforeThousands) {
  for (const std::string text :
       {"1 103\n2 105\n", "x y\n1 103\n2 105\n", "A title here\n1 103\n2 105\n",
        "1 103,0\n2 105,0\n", "x;y\n1 000;103\n2 000;105\n"}) {
    EXPECT_THAT(table_of(text).column(1).numbers, ElementsAre(103, 105)) << text;
  }
}

TEST(Read, FollowsGuttersWhereLabelsHoldSpaces) {
  EXPECT_THAT(labels(table_of("   g   t\nM 31 2.5\nM 32    \nM 33 3.5\n").column(1)),
              ElementsAre("2.5", "", "3.5"));
  for (const std::string text :
       {"     x    y      g\n0  1.5 -2.5   M 31\n1 -2.5  3.5   M 32\n2 -3.5  4.5  HD 12\n",
        "    g    x    y\n M 31  1.5 -2.5\n M 32 -2.5  3.5\nHD 12 -3.5  4.5\n",
        "   g    x    y\n---- ---- ----\nM 31  1.5 -2.5\nM 32 -2.5  3.5\nVega -3.5  4.5\n"}) {
    const Table table = table_of(text, {.only = {{"y"}}});
    EXPECT_THAT(table.column(0).numbers, ElementsAre(-2.5, 3.5, 4.5)) << text;
    EXPECT_EQ(table_of(text, {.only = {{"g"}}}).column(0).label(1), "M 32") << text;
  }
}

TEST(Read, TellsNumberedHeadersAndSummariesFromRows) {
  EXPECT_THAT(names(table_of("0,1,2\n1.0,2.5,3.0\n2.0,4.5,3.0\n")), ElementsAre("x", "y", "yerr"));
  EXPECT_EQ(table_of("0,1,2\n1.0,2.5,3.0\n2.0,4.5,3.0\n").rows(), 2);
  EXPECT_EQ(table_of("0,1,2\n1,2.5,3\n2,4.5,3\n").rows(), 3);
  EXPECT_THAT(table_of("0,1\n1,2.5\n").notes(), ElementsAre(HasSubstr("--header 1")));
  EXPECT_EQ(names(table_of("site,2019,2020,2021\nA,5,9,7\n")).back(), "2021");
  const std::string rows = "g,x,y\na,1,2\nb,2,3\nc,3,4\n";
  EXPECT_EQ(table_of(rows + "Total,6,9\nMean,2,3\nSD,1,1\n").rows(), 3);
  EXPECT_EQ(table_of(rows + "SD,1,1\n").rows(), 4);
  EXPECT_THAT(table_of(rows + ",6,9\n").notes(), ElementsAre(HasSubstr("--where 'row < 4'")));
  EXPECT_THAT(table_of("x,y,n\n1,2,\"\n2,3,\"\n").notes(), ElementsAre(HasSubstr("quote astray")));
  EXPECT_EQ(table_of("x,y\n1*,2*\n2,3\n3,4\n").rows(), 3);
  EXPECT_THAT(labels(table_of("x\ty\tComment\n0\t1\n1\t2\n2\t3\tlamp\n").column(2)),
              ElementsAre("", "", "lamp"));
}

TEST(Read, FindsTheTableBelowManySettings) {
  std::string text;
  for (int i = 0; i < 300; ++i) {
    text.append("Setting ").append(std::to_string(i)).append(" of many,4\n");
  }
  EXPECT_THAT(table_of(text + "\nt,a,b\n" + repeated("1,2,3\n", 40)).column(2).numbers,
              AllOf(testing::SizeIs(40), testing::Each(3)));
  EXPECT_THAT(names(table_of("Unit,V,V\nSamples,2,2\nEnd\nt,a,b\n1,2,3\n4,5,6\n")),
              ElementsAre("t", "a", "b"));
  EXPECT_THAT(names(table_of("Operator,Ada\nGain,4\n\nsite,y\nA,1\nB,2\nC,3\nD,4\n")),
              ElementsAre("site", "y"));
}

TEST(Read, OptionsSettleTheLayout) {
  EXPECT_THAT(names(table_of("site,2019,2020\nA,1,2\n", {.header = 1})),
              ElementsAre("site", "2019", "2020"));
  EXPECT_EQ(table_of("1,abc\n2,3\n3,4\n", {.header = 0}).rows(), 3);
  EXPECT_THAT(table_of("x:y\n1:20\n", {.separator = ':'}).column(1).numbers, ElementsAre(20));
  EXPECT_THAT(table_of("y\n1,5\n2,5\n", {.decimal = Decimal::comma}).column(0).numbers,
              ElementsAre(1.5, 2.5));
  const Table table = table_of("y\n-999.0\nbad\n1\n", {.missing = {"-999", "bad"}});
  EXPECT_TRUE(table.column(0).missing(0) && table.column(0).missing(1));
  EXPECT_THAT(read_error("x,y\n1,2\n", {.header = 9}), HasSubstr("no such line"));
  EXPECT_THAT(read_error("x,y\n1,2\n", {.sheet = "a"}), HasSubstr("--sheet does not apply"));
}

TEST(Read, HoldsOnlyTheColumnsAskedFor) {
  const std::string text = "id,t (s),note,Y\n1,2,a,3\n4,5,b,6\n";
  const Model model("a ~ flat(); y ~ normal(a*t, 1)");
  const Table table = table_of(text, {.only = model.names()});
  EXPECT_THAT(names(table), ElementsAre("t (s)", "Y"));
  EXPECT_THAT(error_of([&] { check(table, Model("a ~ flat(); y ~ normal(a*z, 1)")); }),
              HasSubstr("id, `t (s)`, note, Y"));
  EXPECT_THAT(read_error(text + "7,8\n9,1,c,2\n", {.only = {{"id"}}}), HasSubstr("line 4"));
}

TEST(Read, KnowsTheSpellingsOfAMissingValue) {
  const Table table = table_of("x,y\n#N/A,1\nNA,2\nnan,3\n,4\n--,5\n6,6\n");
  ASSERT_EQ(table.rows(), 6);
  for (std::size_t row = 0; row < 5; ++row) EXPECT_TRUE(table.column(0).missing(row));
  EXPECT_FALSE(table.column(0).obstacle);
}

TEST(Read, KeepsLabelsExactly) {
  const Table table = table_of(
      "id,name\n5937083312263887616,\"a, \"\"b\"\"\"\n5937083312263887617,Star #3\n007,7\n");
  EXPECT_EQ(table.column(0).label(1), "5937083312263887617");
  EXPECT_EQ(table.column(0).label(2), "007");
  EXPECT_EQ(table.column(1).label(0), "a, \"b\"");
  EXPECT_EQ(table.column(1).label(1), "Star #3");
}

TEST(Read, AQuotedCellMaySpanLines) {
  const Table table = table_of("note,y\n\"two\nlines \"\"here\"\"\",1\n5\" lens,2\n");
  EXPECT_EQ(table.column(0).label(0), "two lines \"here\"");
  EXPECT_EQ(table.place(1), "data.csv, line 4 (row 2)");
}

TEST(Read, RemembersWhyAColumnIsNotNumeric) {
  const Table table = table_of("# note\nx;y\n1;1,234\n\nabc;2,345\n");
  EXPECT_THAT(table.column(0).obstacle.value_or(Column::Obstacle{}).reason,
              HasSubstr("'abc' is not a number"));
  EXPECT_THAT(table.column(1).obstacle.value_or(Column::Obstacle{}).reason,
              HasSubstr("decimals or thousands"));
  EXPECT_EQ(table.place(1), "data.csv, line 5 (row 2)");
}

TEST(Read, RefusesWhatItCannotReadWhole) {
  EXPECT_THAT(read_error(""), HasSubstr("no rows"));
  EXPECT_THAT(read_error("x,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(read_error("x,y\n1,2\n3\n4,5\n"), HasSubstr("line 3: 1 cell where the table has 2"));
  EXPECT_THAT(read_error("x y\n1 2\n3 4 5\n4 5\n"), HasSubstr("line 3: 3 cells"));
  EXPECT_THAT(read_error("x,y\n1,\"2\n3,4\n"), HasSubstr("line 2: a quoted cell is never closed"));
  EXPECT_THAT(read_error("y\n1,5\n2,5\n"), HasSubstr("line 1"));
  EXPECT_THAT(read_error(std::string("x\0,\0y\0", 6)), HasSubstr("UTF-8"));
  EXPECT_THAT(read_error("x,y,z\n1,2,3\n4,5,6\n7,8.5e"), HasSubstr("line 4: 2 cells"));
  EXPECT_THAT(read_error("n,y,z\nA,2,3\nB,5,6\nC,8"), HasSubstr("cut short"));
  EXPECT_THAT(read_error("x,y\n1,2,3\n4,5,6\n"),
              HasSubstr("2 names, but the rows below it have 3"));
  EXPECT_THAT(read_error("1,2\n1,2,3\n4,5,6\n"), HasSubstr("line 1: 2 cells"));
  EXPECT_THAT(read_error("x,y\n1,2\n3,\"4\"5\n"), HasSubstr("line 3, column 2"));
  EXPECT_THAT(read_error(repeated("#\n", 200'001) + "1,2\n"), HasSubstr("the limit"));
  EXPECT_THAT(read_error(repeated("title\n", 2600) + "1,2\n3,4\n"), HasSubstr("the limit"));
  EXPECT_THAT(read_error(repeated("1,", 10'001) + "\n"), HasSubstr("limit of 10000"));
  EXPECT_THAT(read_error(repeated("1,2\n", 1000) + std::string(5 << 20, '1')),
              HasSubstr("line 1001: the line is longer"));
  EXPECT_THAT(read_error(repeated("1,2\n", 9000) + '\0'), HasSubstr("line 9001: a zero byte"));
  EXPECT_THAT(read_error(std::string(5 << 20, 'x')), HasSubstr("longer than the limit"));
  EXPECT_THAT(error_of([] { Table::read("absent.csv"); }), HasSubstr("absent.csv: No such file"));
}

TEST(Read, BlocksAndThreadsChangeNothing) {
  constexpr int rows = 150'000;
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = "x,note" + end;
    for (int row = 0; row < rows; ++row) {
      text.append(std::to_string(row)).append(",\"first").append(end).append("a,2 \"\"");
      text.append(std::to_string(row % 7)).append("\"").append(end);
    }
    const Table table = table_of(text + "That is all.", {.threads = end == "\r" ? 1 : 0});
    ASSERT_EQ(table.rows(), rows);
    int wrong = 0;
    for (int row = 0; row < rows; ++row) {
      const auto at = static_cast<std::size_t>(row);
      wrong += table.column(0).numbers[at] != row || table.column(1).word_id(at) != row % 7 ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(table.column(1).label(8), "first a,2 \"1");
    EXPECT_EQ(table.place(rows - 1), "data.csv, line 300000 (row 150000)");
    EXPECT_THAT(table.notes(), ElementsAre(HasSubstr("from line 300002")));
  }
}

TEST(Table, RefusesColumnsOfDifferentLengths) {
  EXPECT_THAT(error_of([] { Table().add("x", {1, 2}).add("y", {1}); }), HasSubstr("'y' has 1 row"));
}

}  // namespace
}  // namespace inlier::test
