#include "figure/lettering.hpp"

#include <random>

#include "figure/diagram.hpp"
#include "figure/labels.hpp"
#include "figure/markup.hpp"
#include "helpers.hpp"

namespace inlier::test {
namespace {

using figure::flattened;
using figure::parse_label;
using Level = figure::Run::Level;

TEST(Labels, ReadSymbolsAndScripts) {
  EXPECT_EQ(parse_label(R"($\sigma_\mathrm{out}$ (km s^{-1}))"),
            (figure::Text{
                {"σ"}, {"out", Level::subscript}, {" (km s"}, {"−1", Level::superscript}, {")"}}));
  EXPECT_EQ(parse_label(R"(M_\odot x)"), (figure::Text{{"M"}, {"⊙", Level::subscript}, {" x"}}));
  EXPECT_EQ(parse_label(R"(a\_b \$ \\n } \)"), figure::plain(R"(a_b $ \n } \)"));
  EXPECT_THAT(error_of([] { parse_label(R"(\frac{a}{b})"); }), HasSubstr(R"(cannot hold '\frac')"));
}

TEST(Labels, ANameIsNeverReadAsOneButMayTakeItsVectors) {
  const std::map<std::string, std::string> labels = {{"p", R"(\pi)"}, {"p[2]", "q"}};
  EXPECT_EQ(figure::label_for("a_b^c", labels), figure::plain("a_b^c"));
  EXPECT_EQ(flattened(figure::label_for("p[1]", labels)), "π[1]");
  EXPECT_EQ(flattened(figure::label_for("p[2]", labels)), "q");
}

TEST(Lettering, WrappedTextFitsAndKeepsItsEnds) {
  std::mt19937 random(1);
  const std::array pieces = {"W", "i", " ", "_", "é", "語", "flux"};
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = "<";
    for (std::size_t i = random() % 200; i > 0; --i) text += pieces.at(random() % pieces.size());
    text += '>';
    const double width = 80.0 + static_cast<double>(random() % 300);
    const std::vector<figure::Text> lines = wrapped(figure::plain(text), 12, width, 3);
    ASSERT_LE(lines.size(), 3);
    ASSERT_LE(width_of(lines, 12), width + 1e-9);
    std::string joined;
    for (const figure::Text& line : lines) joined += flattened(line);
    ASSERT_THAT(joined, AllOf(testing::StartsWith("<"), testing::EndsWith(">"),
                              testing::AnyOf(text, HasSubstr("…"))));
  }
}

TEST(Markup, UsersTextStaysText) {
  EXPECT_EQ(figure::escaped("<a href=\"x\">&amp;"), "&lt;a href=&quot;x&quot;&gt;&amp;amp;");
  EXPECT_EQ(figure::escaped("T\xB0 \x01 \xEF\xBF\xBF é"), "T\uFFFD \uFFFD \uFFFD é");
  EXPECT_THAT(dot_of(figure::Diagram{.nodes = {{.name = figure::plain(R"("]; \N\)")}}}),
              HasSubstr(R"(label="&quot;]; \\N\\"])"));
}

}  // namespace
}  // namespace inlier::test
