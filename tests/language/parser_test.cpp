#include <random>

#include "helpers.hpp"

namespace inlier::test {
namespace {

std::string printed(const std::string& text) { return Model(text).text(); }

std::string parse_error(const std::string& text) {
  return error_of([&] { printed(text); });
}

std::string repeated(const std::string& piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += piece;
  return text;
}

TEST(Parser, PrintsOnlyTheBracketsThatMatter) {
  EXPECT_EQ(printed("z=((a+(b*c)))-(d-e)/(f*g)"), "z = a + b*c - (d - e)/(f*g)\n");
  EXPECT_EQ(printed("z=-(a**(-b^c))+(-a)^(2)"), "z = -a^-b^c + (-a)^2\n");
  EXPECT_EQ(printed("z=(not (a<b<=c)) or (d and (e or f))"),
            "z = not a < b <= c or d and (e or f)\n");
  EXPECT_EQ(printed("z = (a<b)==c"), "z = (a < b) == c\n");
}

TEST(Parser, ReadsEveryKindOfStatement) {
  EXPECT_EQ(printed("a[g,'x']~Truncated(flat(),LOW=0);;require a<1 # why\r\n"
                    "known_outliers(row==3)\nlog(`F (mJy)`) ~\n a −\n normal(0,\n σ.1)"),
            "a[g, \"x\"] ~ truncated(flat(), low=0)\nrequire a < 1\nknown_outliers(row == 3)\n"
            "log(`F (mJy)`) ~ a - normal(0, σ.1)\n");
}

TEST(Parser, PointsAtTheMistake) {
  EXPECT_EQ(parse_error("a = 1\nσ = 2 * * 3"),
            "the model, line 2, column 9: expected a number, a name or '(', but found '*'\n"
            "    σ = 2 * * 3\n"
            "            ^");
  EXPECT_THAT(parse_error("y ~ normal(0, 1\na ~ flat()"),
              HasSubstr("line 1, column 11: this ( is never closed"));
  EXPECT_THAT(parse_error("y ~ 2x"), HasSubstr("operator such as * missing"));
  EXPECT_THAT(parse_error("require a = b"), HasSubstr("write =="));
  EXPECT_THAT(parse_error("a + b = 1"), HasSubstr("only a name"));
  EXPECT_THAT(parse_error("a = \"b"), HasSubstr("never closed"));
  EXPECT_THAT(parse_error("a = 1e999"), HasSubstr("out of range"));
  EXPECT_THAT(parse_error("a = b && c"), HasSubstr("Write and, or, not"));
  EXPECT_THAT(parse_error("# nothing"), HasSubstr("is empty"));
}

TEST(Parser, RefusesInputPastItsLimits) {
  EXPECT_THAT(parse_error("a = " + repeated("(", 100'000)), HasSubstr("nested more than 100"));
  EXPECT_THAT(parse_error("a = " + repeated("-", 100'000)), HasSubstr("nested more than 100"));
  EXPECT_THAT(parse_error("a = 1" + repeated("+1", 100'000)),
              HasSubstr("more than 1000 operations"));
  EXPECT_THAT(parse_error(repeated("a = 1\n", 200'000)), HasSubstr("longer than the limit"));
  EXPECT_EQ(parse_error("a = 1" + repeated("+1", 900)), "no error");
}

TEST(Parser, RandomTextIsRefusedOrPrintsToAFixedPoint) {
  const std::vector<std::string> pieces = {"a",     "2", "(",  ")",     "+",     "-",  "*",
                                           "^",     "<", "==", " not ", " and ", "f(", ",",
                                           "`b c`", "[", "]",  "'t'",   "a",     "2"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = "z = ";
    for (auto length = 1 + random() % 8; length > 0; --length) {
      text += pieces[random() % pieces.size()];
    }
    if (parse_error(text) != "no error") continue;
    ++accepted;
    EXPECT_EQ(printed(printed(text)), printed(text)) << text;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace inlier::test
