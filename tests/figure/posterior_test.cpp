#include <numbers>
#include <numeric>
#include <random>

#include "analysis/nested_history.hpp"
#include "figure/corner.hpp"
#include "figure/lettering.hpp"
#include "figure/trace.hpp"
#include "helpers.hpp"

namespace inlier::test {
namespace {

using figure::plain;

std::vector<double> normals(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(count);
  std::ranges::generate(
      values, [&, normal = std::normal_distribution()]() mutable { return normal(random); });
  return values;
}

Figure corner_of(std::span<const double> x, std::span<const double> y) {
  return corner_figure(
      std::array{figure::Variable{plain("x"), x}, figure::Variable{plain("y"), y}});
}

// By the shoelace formula, for one closed curve.
double area_within(const Plotted& curve) {
  double twice = 0;
  for (std::size_t i = 0, j = curve.x.size() - 1; i < curve.x.size(); j = i++) {
    twice += (curve.x[j] - curve.x[i]) * (curve.y[j] + curve.y[i]);
  }
  return std::abs(twice) / 2;
}

TEST(Corner, ContoursHaveTheAreasOfANormalsEllipses) {
  for (const double rho : {0.0, 0.45, -0.9, 0.99999}) {
    std::vector<double> x = normals(8000, 1);
    std::vector<double> y = normals(8000, 2);
    const double width = std::sqrt(1 - rho * rho);
    for (std::size_t i = 0; i < x.size(); ++i) {
      y[i] = 1e-15 * (rho * x[i] + width * y[i]);
      x[i] += 2458000;
    }
    const Figure corner = corner_of(x, y);
    for (const auto& [role, share] : {std::pair{"region-68", 0.68}, {"region-95", 0.95}}) {
      const double ellipse = std::numbers::pi * -2 * std::log(1 - share) * width * 1e-15;
      EXPECT_NEAR(area_within(points_of(corner.panels[1], role)) / ellipse, 1, 0.06) << rho;
    }
    const Plotted lines = points_of(corner.panels[0], "quantile");
    EXPECT_NEAR(lines.x.front(), 2458000 - 0.994, 0.05);
    EXPECT_NEAR(lines.x.back(), 2458000 + 0.994, 0.05);
  }
}

TEST(Corner, NarrowModesStayApart) {
  std::vector<double> x = normals(4000, 3);
  for (std::size_t i = 0; i < x.size(); i += 2) x[i] += 40;
  const Plotted outer = points_of(corner_of(x, normals(4000, 4)).panels[1], "region-95");
  EXPECT_THAT(outer.x,
              testing::Each(testing::AnyOf(testing::DoubleNear(0, 4), testing::DoubleNear(40, 4))));
  EXPECT_GT(std::ranges::max(outer.x) - std::ranges::min(outer.x), 42);
}

TEST(Corner, DecadesAreShownAsLogarithms) {
  std::vector<double> x = normals(4000, 6);
  for (double& value : x) value = std::pow(10, 2 * value);
  const Figure corner = corner_of(x, normals(4000, 7));
  EXPECT_THAT(lettering_of(corner), HasSubstr("log_10 x"));
  EXPECT_NEAR(points_of(corner.panels[0], "quantile").x.back(), 2, 0.15);
}

TEST(Trace, ShowsAStrayChainAndEachDivergence) {
  std::vector<double> draws = normals(400, 5);
  for (double& draw : std::span(draws).first(200)) draw -= 50;
  std::vector<DrawStatistics> statistics(400);
  statistics[9].divergent = statistics[349].divergent = true;
  const Figure trace = trace_figure(std::array{figure::Variable{plain("a"), draws}}, 2, statistics);
  EXPECT_THAT(points_of(trace.panels[0], "divergence").x,
              testing::Pointwise(testing::DoubleNear(1e-9), {10.0, 150.0}));
  EXPECT_THAT(lettering_of(trace), HasSubstr("2 divergences"));
  // The first chain is on top, and has all of the lower ranks.
  const Plotted bars = points_of(trace.panels[1], "ranks");
  for (std::size_t i = 0; i < bars.x.size(); ++i) {
    if (bars.y[i] > 1) {
      EXPECT_LE(bars.x[i], 50 + 1e-9);
    } else if (bars.y[i] > 0 && bars.y[i] < 1) {
      EXPECT_GE(bars.x[i], 50 - 1e-9);
    }
  }
}

// L = exp(−r²/2) on a square of side 20, of which a tenth is allowed: X = πr²/400.
TEST(Nested, TheHistoryHasTheTrueVolumes) {
  const Likelihood bowl{[](std::span<const double> p) {
    const double squared = p[0] * p[0] + p[1] * p[1];
    return squared < 40 / std::numbers::pi ? -squared / 2 : -HUGE_VAL;
  }};
  const Fit result = sample(bowl, Model("a ~ uniform(-10, 10); b ~ uniform(-10, 10)"),
                            {.sampler = Sampler::nested, .live_points = 1000});
  const Evidence evidence = evidence_of(result);
  const DeadPoints& dead = result.dead_points();
  const analysis::NestedHistory history(dead, evidence);
  for (std::size_t i = 0; i < dead.birth.size() - 100; i += 50) {
    EXPECT_NEAR(history.log_volume[i],
                std::log(std::numbers::pi * -2 * dead.log_likelihood[i] / 400), 0.3);
  }
  EXPECT_EQ(
      std::accumulate(evidence.round_calls.begin(), evidence.round_calls.end(), std::uint64_t{0}),
      evidence.nested_calls);
  EXPECT_EQ(history.round_efficiency.size(), evidence.round_calls.size());
  EXPECT_NEAR(history.round_efficiency.front(), 0.1, 0.015);

  const Figure nested = result.figure("nested");
  ASSERT_EQ(nested.panels.size(), 6);
  EXPECT_NEAR(points_of(nested.panels[2], "information").x[0], std::log(200 / std::numbers::pi) - 1,
              0.1);
  EXPECT_NEAR(points_of(nested.panels[3], "curve").y.back(), 1, 1e-9);
  EXPECT_THAT(result.figure_names(), ElementsAre("corner", "model", "nested"));
}

}  // namespace
}  // namespace inlier::test
