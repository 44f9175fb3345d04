// Fits of tables simulated from a known truth.
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>
#include <cmath>
#include <map>
#include <random>

#include "helpers.hpp"

namespace inlier::test {
namespace {

// Boost's distributions, unlike the standard library's, give the same numbers everywhere.
class Simulation : public testing::Test {
 protected:
  double normal() { return boost::random::normal_distribution<double>()(random_); }
  double uniform(double low, double high) {
    return boost::random::uniform_real_distribution<double>(low, high)(random_);
  }

  Table simulate(std::size_t rows, double span, const std::function<double(double)>& y_of) {
    std::vector<double> x(rows);
    std::vector<double> y(rows);
    for (std::size_t row = 0; row < rows; ++row) y[row] = y_of(x[row] = uniform(0, span));
    return Table().add("x", x).add("y", y);
  }

  static void expect_recovers(const Table& table, const std::string& model,
                              const std::map<std::string, double>& truth) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      const Fit result = fit(table, Model(model), {.seed = seed});
      EXPECT_TRUE(result.verdict().ok) << result.summary();
      for (const auto& [name, value] : truth) {
        EXPECT_NEAR(result.parameter(name).mean, value, 4 * result.parameter(name).sd) << name;
        EXPECT_LT(result.parameter(name).sd, 0.2 * std::abs(value)) << name;
      }
    }
  }

 private:
  std::mt19937_64 random_{1};
};

// Talts et al. 2018: over tables drawn from the prior, the truth's rank among the draws is uniform.
// Likewise, rows called outliers with some probability are outliers that often.
SLOW_TEST_F(Simulation, TheOutlierLineIsCalibrated) {
  constexpr std::size_t tables = 600;
  constexpr std::size_t bins = 10;
  const Table design = line_table();
  const Model model = line_model("global");
  std::map<std::string, std::array<double, bins>> ranks;
  std::array<double, 4> excess{};
  std::array<double, 4> variance{};
  for (std::uint64_t seed = 0; seed < tables; ++seed) {
    const auto [table, truth] = inlier::simulate(model, design, {.seed = seed});
    const std::vector<double> bad = column_in(table, "outlier");
    const Fit result = fit(table, model, {.seed = seed, .draws = 200});
    for (const auto& [name, value] : truth) {
      const std::span<const double> draws = result.draws(name);
      std::size_t below = 0;
      for (std::size_t i = 0; i < 99; ++i) below += draws[8 * i] < value ? 1 : 0;
      ++ranks[name].at(below / bins);
    }
    std::array<double, 4> own{};  // Rows of one table err together.
    for (std::size_t row = 0; row < bad.size(); ++row) {
      const double p = result.outlier_probability()[row];
      const auto band = std::min<std::size_t>(static_cast<std::size_t>(4 * p), 3);
      own.at(band) += bad[row] - p;
    }
    for (std::size_t band = 0; band < 4; ++band) {
      excess.at(band) += own.at(band);
      variance.at(band) += own.at(band) * own.at(band);
    }
  }
  for (const auto& [name, counts] : ranks) {
    constexpr double expected = 1.0 * tables / bins;
    double chi_square = 0;
    for (const double count : counts) {
      chi_square += (count - expected) * (count - expected) / expected;
    }
    EXPECT_LT(chi_square, quantile(boost::math::chi_squared(bins - 1), 0.999)) << name;
  }
  for (std::size_t band = 0; band < 4; ++band) {
    EXPECT_LT(std::abs(excess.at(band)), 3 * std::sqrt(variance.at(band)));
  }
}

// With no outliers to describe, their scale can shrink onto two rows, where the density has no
// bound.
TEST_F(Simulation, CleanTablesAreNotTrappedByASpike) {
  for (int table = 0; table < 60; ++table) {
    const Table clean = simulate(20, 90, [&](double x) {
                          return 50 + 40 * x + 3 * normal();
                        }).add("yerr", std::vector(20, 3.0));
    const Estimate slope = fit(clean, line_model("global"), {.draws = 200}).parameter("alpha");
    EXPECT_NEAR(slope.mean, 40, 4.5 * slope.sd);
  }
}

TEST_F(Simulation, FindsANarrowLineInABackground) {
  const Table table = simulate(60, 100, [&](double x) {
    return uniform(0, 1) < 0.4 ? 100 + 80 * normal() : 30 + 2 * x + 0.3 * normal();
  });
  expect_recovers(table,
                  "a ~ normal(0, 100); b ~ normal(0, 1000); level ~ normal(0, 1000); spread ~ "
                  "half_normal(500)\n"
                  "f ~ uniform(0, 1); y ~ outliers(normal(a*x + b, 0.3), normal(level, spread), f)",
                  {{"a", 2}, {"b", 30}});
}

TEST_F(Simulation, FindsAPeriodAmongHundredsOfAliases) {
  const Table table = simulate(
      100, 300, [&](double t) { return std::sin(6.283185307 * t / 3.7 + 0.4) + 0.3 * normal(); });
  expect_recovers(
      table,
      "A ~ uniform(0, 5); P ~ log_uniform(1, 100); phase ~ uniform(-pi, pi); s ~ half_normal(1)\n"
      "y ~ A*sin(2*pi*x/P + phase) + normal(0, s)",
      {{"P", 3.7}, {"s", 0.3}});
}

TEST_F(Simulation, PrefersAStrongShortPeriodToAWeakLongOne) {
  const Table table = simulate(100, 3000, [&](double t) {
    return 5 * std::sin(6.283185307 * t / 1.5535 + 1) + 3 * std::sin(t / 10) + 2 * normal();
  });
  expect_recovers(
      table,
      "P ~ log_uniform(0.5, 1000); a ~ normal(0, 10); b ~ normal(0, 10); s ~ half_normal(10)\n"
      "y ~ normal(a*sin(2*pi*x/P) + b*cos(2*pi*x/P), s)",
      {{"P", 1.5535}});
}

TEST_F(Simulation, FindsTheSliverThatBoundedNoiseAllows) {
  const Table table = simulate(30, 10, [&](double x) { return 2 * x + 1 + uniform(-0.5, 0.5); });
  expect_recovers(table, "a ~ normal(0, 10); b ~ normal(0, 10); y ~ a*x + b + uniform(-0.5, 0.5)",
                  {{"a", 2}});
}

TEST_F(Simulation, StartsUnderPriorsThatAlmostAlwaysOverflow) {
  const Table table =
      simulate(200, 1000, [&](double x) { return 2 * std::exp(0.003 * x) + normal(); });
  expect_recovers(
      table,
      "a ~ normal(0, 1e4); b ~ normal(0, 1e3); s ~ half_cauchy(5); y ~ normal(a*exp(b*x), s)",
      {{"b", 0.003}});
}

TEST_F(Simulation, SamplesAcrossAStep) {
  const Table table = simulate(60, 10, [&](double x) { return (x < 4 ? 1 : 2) + 0.3 * normal(); });
  expect_recovers(table,
                  "a ~ normal(0, 5); b ~ normal(0, 5); k ~ uniform(0, 10); y ~ where(x < k, a, b) "
                  "+ normal(0, 0.3)",
                  {{"k", 4}});
}

TEST_F(Simulation, ASeedGivesTheSameFitOnAnyNumberOfThreads) {
  const Model model(
      "a ~ flat(); s ~ half_normal(3); y ~ a*x + outliers(normal(0, s), cauchy(0, 10), 0.1)");
  for (const std::size_t rows : {30, 40'000}) {
    const Table table = simulate(rows, 1, [&](double x) { return x + normal(); });
    const auto draws = [&](std::uint64_t seed, int threads) {
      const Fit result = fit(table, model,
                             {.seed = seed,
                              .threads = threads,
                              .chains = 5,
                              .warmup = 20,
                              .draws = rows > 30 ? 10 : 2000});
      std::vector<double> all(result.draws("a").begin(), result.draws("a").end());
      all.append_range(result.outlier_probability());
      return all;
    };
    const std::vector<double> alone = draws(7, 1);
    EXPECT_TRUE(alone == draws(7, 3));
    EXPECT_FALSE(alone == draws(8, 1));
  }
}

}  // namespace
}  // namespace inlier::test
