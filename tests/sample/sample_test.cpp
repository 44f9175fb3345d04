// The sampler and the optimiser on bare densities, with no model behind them.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "sample/search.hpp"
#include "sample/warm_up.hpp"
#include "support/random.hpp"

namespace inlier::sampling {
namespace {

using Formula = std::function<double(const double*, double*)>;

class Plain : public Target {
 public:
  Plain(std::size_t dimension, std::size_t dense_size, Formula formula)
      : shape_{.dimension = dimension, .dense_size = dense_size}, formula_(std::move(formula)) {}
  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] std::unique_ptr<Density> density(std::size_t /*width*/) const override {
    return std::make_unique<Single>(formula_);
  }

 private:
  struct Single : Density {
    explicit Single(Formula given) : formula(std::move(given)) {}
    void evaluate(const double* x, double* value, double* gradient) override {
      *value = formula(x, gradient);
    }
    Formula formula;
  };
  Shape shape_;
  Formula formula_;
};

std::vector<TransitionStatistics> run(const Formula& density, double start, double step,
                                      std::vector<double>& draws) {
  std::vector<double> storage(Nuts::storage_size(1));
  Nuts state(1, storage.data());
  *state.position() = start;
  state.set_log_density(density(state.position(), state.gradient()));
  Random random(1, Purpose::chain);
  std::vector<TransitionStatistics> statistics;
  for (double& draw : draws) {
    transition(state, step, density, random);
    draw = *state.position();
    statistics.push_back(state.statistics());
  }
  return statistics;
}

TEST(Random, EqualsNumpysPhilox) {
  // numpy.random.Philox(key=[12345, 3], counter=[0, 7, 0, 0]).random_raw(5)
  Random random(12345, static_cast<Purpose>(3), 7);
  for (const std::uint64_t expected :
       {10345776008052593677ULL, 8167655573126300575ULL, 6472627783355212075ULL,
        15798010690766140372ULL, 10027919659234869156ULL}) {
    EXPECT_EQ(random(), expected);
  }
}

// The logarithm of an exponential variable is skewed enough to show any bias in choosing a point.
TEST(Nuts, IsUnbiasedAtAnyStepSize) {
  const Formula density = [](const double* x, double* gradient) {
    *gradient = 1 - std::exp(*x);
    return *x - std::exp(*x);
  };
  for (const double step : {0.15, 0.6, 1.3}) {
    std::vector<double> draws(300'000);
    run(density, 0, step, draws);
    const Eigen::ArrayXd values = Eigen::ArrayXd::Map(draws.data(), std::ssize(draws));
    EXPECT_NEAR(values.mean(), -std::numbers::egamma, 0.015) << step;
    EXPECT_NEAR((values - values.mean()).square().mean(), std::numbers::pi * std::numbers::pi / 6,
                0.05)
        << step;
  }
}

TEST(Nuts, TellsAWallFromADivergence) {
  std::vector<double> draws(2000);
  const auto divergences = [&](double beyond) {
    const Formula density = [=](const double* x, double* gradient) {
      *gradient = -*x;
      return *x > 0 ? -0.5 * *x * *x : beyond;
    };
    return std::ranges::count(run(density, 1, 0.3, draws), true, &TransitionStatistics::divergent);
  };
  EXPECT_EQ(divergences(-std::numeric_limits<double>::infinity()), 0);
  EXPECT_GT(divergences(-1e6), 100);
  EXPECT_GT(divergences(std::numeric_limits<double>::quiet_NaN()), 100);
  EXPECT_GT(std::ranges::min(draws), 0);
}

// x0 + x1 has sd 0.01, x0 - x1 has sd 10, and the last two have sds 100 and 0.001.
double stretched_normal(const double* x, double* gradient) {
  const std::array<double, 4> z = {(x[0] + x[1]) / 0.01, (x[0] - x[1]) / 10, x[2] / 100,
                                   x[3] / 0.001};
  gradient[0] = -z[0] / 0.01 - z[1] / 10;
  gradient[1] = -z[0] / 0.01 + z[1] / 10;
  gradient[2] = -z[2] / 100;
  gradient[3] = -z[3] / 0.001;
  return -0.5 * (z[0] * z[0] + z[1] * z[1] + z[2] * z[2] + z[3] * z[3]);
}

TEST(WarmUp, LearnsADenseAndADiagonalMetricFromNothing) {
  const Plain target(4, 2, stretched_normal);
  const Workers workers;
  Chains chains(target, {Vector::Zero(4), Stretch::from_scales(Vector::Ones(4), 2)}, {}, workers);
  warm_up(chains, {});
  const std::uint64_t before = chains.evaluations();
  const Segment segment = chains.sample(2000);
  EXPECT_LT(chains.evaluations() - before, 8000 * 5);
  const Matrix draws = Matrix::Map(segment.positions.data(), 4, 8000);
  const auto sd = [](const Vector& values) { return values.norm() / std::sqrt(values.size()); };
  EXPECT_NEAR(sd(draws.row(0) + draws.row(1)), 0.01, 0.0005);
  EXPECT_NEAR(sd(draws.row(0) - draws.row(1)), 10, 0.5);
  EXPECT_NEAR(sd(draws.row(2)), 100, 5);
  EXPECT_NEAR(sd(draws.row(3)), 0.001, 0.00005);
}

// A tall narrow peak at -3 holds a fifth of the mass, and a low wide one at 4 the rest.
TEST(Search, RanksPeaksByMassAndMeasuresTheirWidths) {
  const Plain target(1, 1, [](const double* x, double* gradient) {
    const double narrow = 0.2 / 0.1 * std::exp(-0.5 * std::pow((*x + 3) / 0.1, 2));
    const double wide = 0.8 * std::exp(-0.5 * std::pow(*x - 4, 2));
    *gradient = (-narrow * (*x + 3) / 0.01 - wide * (*x - 4)) / (narrow + wide);
    return std::log(narrow + wide);
  });
  Random random(1, Purpose::starts);
  const auto candidates = [&](std::size_t count) {
    return Matrix(Matrix::NullaryExpr(1, static_cast<Eigen::Index>(count),
                                      [&] { return 12 * random.uniform() - 6; }));
  };
  const SearchResult found =
      search(target, candidates, {.fewest_starts = 40, .most_evaluations = 100'000}, Workers());
  ASSERT_EQ(found.modes.size(), 2);
  EXPECT_NEAR(found.modes[0].whitening.centre[0], 4, 0.1);
  EXPECT_NEAR(found.modes[1].whitening.root.dense(0, 0), 0.1, 0.001);
  EXPECT_NEAR(found.modes[0].log_mass - found.modes[1].log_mass, std::log(4), 0.02);
}

}  // namespace
}  // namespace inlier::sampling
