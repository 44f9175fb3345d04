// The linear-time solver against the dense one, which is itself tested against the formulas.
#include <fmt/format.h>

#include "gp/state_space.hpp"
#include "helpers.hpp"
#include "model/dense_term.hpp"
#include "model/process_plan.hpp"
#include "model/series_term.hpp"

namespace inlier::test {
namespace {

using model::ProcessTerm;
using sampling::Random;

std::string random_kernel(Random& random, int depth) {
  if (depth > 0 && random.uniform() < 0.6) {
    const std::string first = random_kernel(random, depth - 1);
    const std::string second = random_kernel(random, depth - 1);
    return fmt::format("({} {} {})", first, random.uniform() < 0.6 ? '+' : '*', second);
  }
  const double scale = std::exp(random.normal());
  const char* amplitude = random.uniform() < 0.3 ? "a*(1 + z)" : "a";
  if (const std::uint64_t family = random() % 5; family < 3) {
    return fmt::format("matern{}2(x, amplitude={}, length={}*b)", 2 * family + 1, amplitude, scale);
  }
  const std::array qualities = {"0.5", "c/9", "c", "40*c"};
  return fmt::format("sho(x, amplitude={}, period={}*b, quality={})", amplitude, 3 * scale,
                     qualities.at(random() % qualities.size()));
}

// Julian dates, unsorted and repeated, in seasons that are thousands of lengths apart.
Table seasons(std::size_t rows, Random& random) {
  std::array<std::vector<double>, 3> columns;
  auto& [x, y, z] = columns;
  for (std::size_t i = 0; i < rows; ++i) {
    x.push_back(i % 7 == 6
                    ? x[i - 3]
                    : 2457000 + 5000.0 * static_cast<double>(random() % 3) + 12 * random.uniform());
    y.push_back(std::sin(x.back()) + 0.3 * random.normal());
    z.push_back(random.uniform());
  }
  return Table().add("x", x).add("y", y).add("z", z);
}

struct BothSolvers {
  BothSolvers(const std::string& text, const Table& table) : problem(Model(text).syntax(), table) {}

  void build() {
    terms = {dense_term(problem, observation, extended, 1, std::identity()),
             series_term(problem, observation, std::identity())};
    solvers = {terms[0]->solver(workers), terms[1]->solver(workers)};
  }
  double likelihood(std::size_t which, const std::vector<double>& position) {
    double total = 0;
    solvers.at(which)->evaluate(position.data(), &total, nullptr);
    return total;
  }

  Workers workers;
  model::Problem problem;
  const model::Observation& observation = problem.definition.observations.front();
  model::ExtendedData extended{problem};
  std::array<std::unique_ptr<ProcessTerm>, 2> terms;
  std::array<std::unique_ptr<ProcessTerm::Solver>, 2> solvers;
};

void expect_same_predictions(BothSolvers& both, const std::vector<double>& position) {
  const simd::Rows targets{20, 3};
  std::array<std::vector<double>, 2> means;
  std::array<std::vector<double>, 2> variances;
  for (std::size_t i = 0; i < 2; ++i) {
    means.at(i) = variances.at(i) = std::vector<double>(targets.count);
    both.terms.at(i)
        ->predictor({targets, std::span(both.observation.processes).first(1)}, both.workers)
        ->predict(*both.solvers.at(i), position.data(), means.at(i), variances.at(i));
  }
  EXPECT_THAT(means[1], testing::Pointwise(testing::DoubleNear(1e-9), means[0]));
  EXPECT_THAT(variances[1], testing::Pointwise(testing::DoubleNear(1e-9), variances[0]));
}

TEST(Solvers, AgreeOnRandomKernels) {
  std::set<std::size_t> states;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed, sampling::Purpose::starts);
    const std::string first = random_kernel(random, static_cast<int>(seed % 4));
    const std::string model = fmt::format(
        "a ~ flat(); b ~ flat(); c ~ flat(); y ~ c*z + gp({}) {} + normal(0, c*(0.1 + 0.1*z))",
        first, seed % 4 == 1 ? "- z*gp(" + random_kernel(random, 0) + ")" : "");
    SCOPED_TRACE(model);
    BothSolvers both(model, seasons(seed % 20 == 0 ? 530 : 40, random));
    if (!gp::series_input(both.observation.processes)) continue;
    states.insert(gp::state_size(both.observation.processes));
    both.build();
    std::vector position = {0.9, 0.7, 2.0};
    const double dense = both.likelihood(0, position);
    EXPECT_NEAR(both.likelihood(1, position), dense, 1e-9);
    expect_same_predictions(both, position);

    double total = 0;
    double unused = 0;
    std::vector<double> gradient(3);
    both.solvers[1]->evaluate(position.data(), &total, &unused);
    both.solvers[1]->add_gradient(gradient.data());
    for (std::size_t i = 0; i < position.size(); ++i) {
      position[i] += 1e-6;
      const double above = both.likelihood(0, position);
      position[i] -= 2e-6;
      EXPECT_NEAR(gradient[i], (above - both.likelihood(0, position)) / 2e-6,
                  1e-5 * (1 + std::abs(gradient[i])));
      position[i] += 1e-6;
    }
  }
  EXPECT_THAT(states, testing::ElementsAreArray(gp::state_sizes));
}

TEST(Solvers, AgreeOnEveryStepOfASweep) {
  Random random(1, sampling::Purpose::starts);
  BothSolvers both(
      "a ~ flat(); y ~ gp(matern52(x, amplitude=a, length=2) + sho(x, amplitude=1, period=1, "
      "quality=3)) + normal(0, 0.2)",
      seasons(60, random));
  both.build();
  const double position = 1.5;
  const std::array sweeps = {&both.solvers[0]->sweep(&position),
                             &both.solvers[1]->sweep(&position)};
  const auto any_noise = [&] {
    // Some are as wide as a row of -9999 would need.
    return gp::RowNoise{random.normal(), random.uniform() < 0.1 ? 1e12 : 0.01 + random.uniform()};
  };
  for (gp::Sweep* sweep : sweeps) sweep->begin_pass();
  for (std::size_t row = 0; row < 60; ++row) {
    if (row % 4 == 0 && row < 55) {
      std::array<std::array<gp::RowNoise, 3>, 2> runs{};
      for (auto& run : runs) std::ranges::generate(run, any_noise);
      const auto gain = [&](gp::Sweep* sweep) {
        return sweep->log_density(row, runs[0]) - sweep->log_density(row, runs[1]);
      };
      EXPECT_NEAR(gain(sweeps[0]), gain(sweeps[1]), 1e-7) << row;
      for (gp::Sweep* sweep : sweeps) sweep->replace(row, runs[0]);
    }
    const gp::Cavity dense = sweeps[0]->cavity(row);
    const gp::Cavity series = sweeps[1]->cavity(row);
    EXPECT_NEAR(dense.mean, series.mean, 1e-8) << row;
    EXPECT_NEAR(dense.variance, series.variance, 1e-8) << row;
    const gp::RowNoise noise = any_noise();
    for (gp::Sweep* sweep : sweeps) sweep->settle(row, noise);
  }
}

// With no noise to speak of, a Matérn-1/2 process between two rows is a known bridge.
TEST(Solvers, ALongSeriesIsPredictedAndDrawnJointly) {
  constexpr std::size_t rows = 6000;
  std::vector<double> x(rows);
  std::vector<double> y(rows);
  std::vector<double> halves(rows - 1);
  for (std::size_t i = 0; i < rows; ++i) {
    x[i] = static_cast<double>(i);
    y[i] = std::sin(x[i]);
    if (i > 0) halves[i - 1] = x[i] - 0.5;
  }
  const Comparison fixed =
      compare(Table().add("x", x).add("y", y),
              std::array{Model("y ~ gp(matern12(x, amplitude=1, length=2)) + normal(0, 1e-5)"),
                         Model("y ~ gp(matern12(x, amplitude=1, length=1)) + normal(0, 1e-5)")});
  const Prediction found = fixed.models[0].fit.predict(Table().add("x", halves), {.draws = 2});
  const double sd = std::sqrt(std::tanh(0.25));
  double squares = 0;
  for (std::size_t i = 0; i + 1 < rows; ++i) {
    ASSERT_NEAR(found.mean[i], (y[i] + y[i + 1]) / (2 * std::cosh(0.25)), 1e-8);
    ASSERT_NEAR(found.sd[i], sd, 1e-8);
    squares += std::pow(found.draws[1][i] - found.mean[i], 2);
  }
  EXPECT_NEAR(std::sqrt(squares / rows), sd, 0.03 * sd);
}

TEST(Solvers, OnlyKernelsWithAStatePassTheDenseLimit) {
  Random random(1, sampling::Purpose::starts);
  const Table table = seasons(5001, random);
  const auto is_series = [&](const std::string& kernel) {
    const model::Problem problem(
        Model("a ~ flat(); y ~ gp(" + kernel + ") + normal(0, a)").syntax(), table);
    return model::ProcessPlan::of(problem, problem.definition.observations.front()).is_series;
  };
  EXPECT_TRUE(is_series("matern32(log(x), amplitude=a, length=1)*matern12(log(x), length=a)"));
  for (const std::string kernel :
       {"rbf(x, amplitude=a, length=1)", "matern32(x, z, amplitude=a, length=1)",
        "matern32(x - a*z, amplitude=a, length=1)",
        "matern32(x, amplitude=a, length=1)*matern32(z, length=1)",
        "matern52(x, amplitude=a, length=1)*matern52(x, length=2)*matern32(x, length=3)"}) {
    EXPECT_THAT(error_of([&] { is_series(kernel); }),
                AllOf(HasSubstr("5001 rows; the limit is 5000"), HasSubstr("matern52 and sho")));
  }
}

}  // namespace
}  // namespace inlier::test
