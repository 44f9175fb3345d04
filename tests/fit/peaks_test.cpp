#include <fmt/format.h>

#include <Eigen/Dense>
#include <numbers>

#include "fit/excursions.hpp"
#include "fit/peaks.hpp"
#include "fit/posterior.hpp"
#include "fit/reporter.hpp"
#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

TEST(Peaks, AmplitudesThatCircleWithThePeriodAreSampledExactlyAndCheaply) {
  constexpr double origin = 5000;
  const auto angle = [](double x, double period) {
    return 2 * std::numbers::pi * (x + origin) / period;
  };
  const Simulated data(4, 60, 30, [&](double x) { return std::sin(angle(x, 3) + 1); }, 0.1);

  // Given the period, the amplitudes integrate out: exp(-χ²/2)/√det.
  Eigen::Array3d moments = Eigen::Array3d::Zero();
  for (int step = -500; step <= 500; ++step) {
    const double shift = step * 1e-4;
    const Eigen::ArrayXd angles = Eigen::ArrayXd::Map(data.x.data(), 60).unaryExpr([&](double x) {
      return angle(x, 3 + shift);
    });
    Eigen::MatrixX2d design(60, 2);
    design << angles.sin(), angles.cos();
    const Eigen::Matrix2d normal = design.transpose() * design;
    const Eigen::VectorXd y = Eigen::VectorXd::Map(data.y.data(), 60);
    const double squares = (y - design * (normal.inverse() * design.transpose() * y)).squaredNorm();
    moments += std::exp(-squares / 0.02) / std::sqrt(normal.determinant()) *
               Eigen::Array3d(1, shift, shift * shift);
  }
  const double mean = moments[1] / moments[0];
  const double sd = std::sqrt(moments[2] / moments[0] - mean * mean);

  for (const auto& [prior, sign] : {std::pair("flat()", '+'), {"uniform(-3, 3)", '-'}}) {
    const Fit found =
        fit(data.table(),
            Model(fmt::format("a ~ {0}; b ~ {0}; p ~ uniform(2.9, 3.1); size = hypot(a, b)\n"
                              "w = 2*pi*(x + 5000)/p; y ~ normal(a*sin(w) {1} b*cos(w), 0.1)",
                              prior, sign)));
    EXPECT_TRUE(found.verdict().ok);
    EXPECT_NEAR(found.parameter("p").mean, 3 + mean, 0.12 * sd);
    EXPECT_NEAR(found.parameter("p").sd / sd, 1, 0.1);
    EXPECT_NEAR(found.parameter("size").sd, 0.1 / std::sqrt(30), 0.003);
    EXPECT_NEAR(found.parameter("a").sd, found.parameter("size").mean / std::numbers::sqrt2, 0.05);
    EXPECT_LT(found.sampler().evaluations, 60'000);
  }
}

TEST(Peaks, OverlappingPeaksAreOneSolutionWithTheMomentsOfBoth) {
  // Equal normals at 0 and 3.6 make one solution, beside a lighter one far away.
  const Fit found = fit(
      table_of("y\n0\n"),
      Model("m ~ uniform(-50, 50)\n"
            "y ~ mixture(mixture(normal(m, 1), normal(m - 3.6, 1), 0.5), normal(m - 30, 1), 0.2)"),
      {.ess = 4000});
  ASSERT_EQ(found.modes().size(), 2);
  EXPECT_NEAR(found.modes()[0].weight, 0.8, 0.03);
  EXPECT_NEAR(found.modes()[0].means[0], 1.8, 0.15);
  EXPECT_NEAR(found.modes()[0].sds[0], std::hypot(1, 1.8), 0.1);
}

TEST(Peaks, ABroadLightPeakDoesNotBlurTwoNarrowOnesIntoOne) {
  const Fit found = fit(table_of("y\n0\n"), Model(R"(m ~ uniform(-9, 9)
      narrow = mixture(normal(m - 1, 0.01), normal(m + 1, 0.01), 0.3)
      y ~ mixture(narrow, normal(m - 3, 1.5), 0.03))"));
  const Mode& best = found.modes().front();
  EXPECT_NEAR(best.means[0], 1, 0.02);
  EXPECT_LT(best.sds[0], 0.1);
}

TEST(Peaks, ADrawNearAPeakThatTheSearchMissedRevealsIt) {
  const model::Problem problem(Model("m ~ normal(0.2, 1); y ~ normal(m^2, 0.5)").syntax(),
                               table_of("y\n9\n"));
  const Options options;
  const Workers workers;
  fitting::Tracker tracker(options);
  fitting::Job job{problem, options, workers, tracker};
  model::Coordinates coordinates(problem.definition, model::Space::unconstrained);
  model::VectorFunction reporter = fitting::reporter(problem, coordinates, workers);
  const fitting::Posterior posterior(problem, coordinates, model::Measure::coordinates, workers);
  sampling::SearchResult known = find_peaks(job, posterior, coordinates, reporter, 100'000).found;
  known.modes.resize(1);

  fitting::Excursions excursions(1);
  excursions.observe(std::array{2.8, 3.1});
  EXPECT_FALSE(excursions.more_peaks(job, posterior, known));
  excursions.observe(std::array{-2.7});
  const auto modes = excursions.more_peaks(job, posterior, known).value_or(known).modes;
  ASSERT_EQ(modes.size(), 2);
  EXPECT_NEAR(modes[0].log_mass - modes[1].log_mass, 2 * 0.2 * 2.98, 0.02);
}

}  // namespace
}  // namespace inlier::test
