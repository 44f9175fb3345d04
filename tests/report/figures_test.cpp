#include <nlohmann/json.hpp>
#include <numeric>

#include "figure/lettering.hpp"
#include "helpers.hpp"
#include "report/model_diagram.hpp"

namespace inlier::test {
namespace {

TEST(OutliersFigure, ViolinsHaveTheExactMeans) {
  const auto exact = nlohmann::json::parse(contents(in_project("examples/line/exact.json")));
  const Figure drawn = fit(line_table(), line_model("per_point")).figure("outliers");
  const std::vector<double> probabilities = exact["per_point"]["outlier_probability"];
  EXPECT_THAT(points_of(drawn.panels[0], "mean").y,
              testing::Pointwise(testing::DoubleNear(0.03), probabilities));
  EXPECT_THAT(points_of(drawn.panels[0], "half").y, ElementsAre(0.5, 0.5));
  // Given whether its row is bad, p has the density 2p or 2(1 − p).
  const Plotted chances = points_of(drawn.panels[1], "mean");
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    EXPECT_NEAR(chances.y.at(i), (1 + probabilities[i]) / 3, 0.03);
  }
  std::vector<double> widths(2);
  const Plotted outline = points_of(drawn.panels[1], "violin");
  for (std::size_t i = 0; i < outline.x.size(); ++i) {
    if (std::round(outline.x[i]) != 1) continue;
    widths.at(outline.y[i] > 0.5 ? 1 : 0) += std::abs(outline.x[i] - 1);
  }
  EXPECT_NEAR(widths[1] / widths[0], 3, 0.5);
}

TEST(CornerFigure, OfManyParametersItKeepsTheSingleOnesAndTheCorrelated) {
  const std::string model =
      "y ~ normal(a + b[group] + c, 1); a ~ normal(0, 0.01); c ~ normal(0, 0.01);"
      "b[group] ~ normal(0, 1); z ~ normal(b[7] - b[20], 0.3)";
  std::vector<double> groups(30);
  std::ranges::iota(groups, 1);
  const Fit result = fit(Table()
                             .add("group", groups)
                             .add("y", std::vector<double>(30))
                             .add("z", std::vector<double>(30)),
                         Model(model));
  const Figure drawn = result.figure("corner");
  EXPECT_EQ(drawn.panels.size(), 8 * 9 / 2 + 1);
  EXPECT_THAT(drawn.caption, HasSubstr("8 of 32"));
  EXPECT_THAT(lettering_of(drawn), AllOf(HasSubstr("\na\n"), HasSubstr("\nc\n"),
                                         HasSubstr("\nb[7]\n"), HasSubstr("\nb[20]\n")));
  EXPECT_THAT(
      lettering_of(result.figure("corner", {.labels = {{"b", "\\beta"}}, .parameters = {"b[3]"}})),
      testing::StartsWith("β[3] = "));
}

TEST(ModelFigure, HasTheModelsEdgesAndPlates) {
  const Check checked = check(
      table_of("t,site,y\n1,A,1\n2,B,2\n3,B,2\n"),
      Model(
          "y ~ mean + gp(rbf(t, amplitude=1, length=l)) + normal(0, 1); l ~ half_normal(1);"
          "mean = c[site]; c[site] ~ normal(m, 1); m ~ normal(0, 1); twice = 2*m; require m > 0"));
  const figure::Diagram diagram = diagram_of(report::Subject(*checked.checked, {}));
  std::vector<std::string> nodes;
  for (const figure::Diagram::Node& node : diagram.nodes) {
    std::string& text = nodes.emplace_back(figure::flattened(node.name));
    if (node.plate) text.append(" in ").append(diagram.plates[*node.plate]);
    for (const std::size_t parent : node.parents) {
      text.append(" < ").append(figure::flattened(diagram.nodes[parent].name));
    }
  }
  EXPECT_THAT(nodes, testing::UnorderedElementsAre(
                         "l", "m", "twice < m", "c in 2 × site < m", "mean in 3 rows < c",
                         "t in 3 rows", "GP in 3 rows < l < t", "y in 3 rows < mean < GP"));
  EXPECT_EQ(diagram.nodes.back().kind, figure::Diagram::Node::Kind::observed);
  EXPECT_THAT(lettering_of(checked.figure("model")),
              AllOf(HasSubstr("normal(m, 1)"), HasSubstr("require m > 0")));
}

TEST(CompareFigure, HasEachModelsEvidenceAndCurve) {
  const Comparison result =
      compare(line_table(), std::array{Model("y ~ normal(50, 12)", "level"), line_model("global")});
  const Figure drawn = result.figure();
  EXPECT_THAT(
      points_of(drawn.panels[0], "score").x,
      ElementsAre(testing::DoubleNear(-76.32, 0.05), evidence_of(result.models[0].fit).log_z));
  const Plotted curves = points_of(drawn.panels[1], "curve");
  EXPECT_NEAR(curves.y.front(), 31.39, 0.2);
  EXPECT_EQ(std::pair(curves.x.back(), curves.y.back()), std::pair(88.0, 50.0));
  EXPECT_EQ(points_of(drawn.panels[2], "probability").x.size(), 20);
}

TEST(Figures, DoNotDependOnTheThreads) {
  const Fit result = fit(gp_table(), gp_model("matern12"), {.sampler = Sampler::nested});
  EXPECT_EQ(result.figure("fit", {.threads = 1}).svg(), result.figure("fit", {.threads = 4}).svg());
}

}  // namespace
}  // namespace inlier::test
