// The notes on a fit speak when they should, and only then.
#include <cmath>

#include "helpers.hpp"
#include "simulated.hpp"

namespace inlier::test {
namespace {

using testing::Contains;

double line(double x) { return 2 * x + 5; }

std::vector<std::string> notes_of(const Table& table, const std::string& model = "y ~ a*x + b") {
  const Verdict verdict = fit(table, Model(model), {.ess = 400}).verdict();
  EXPECT_TRUE(verdict.ok);
  return verdict.notes;
}

TEST(Notes, AreQuietOnCleanTables) {
  std::size_t notes = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    notes +=
        notes_of(Simulated(seed, 50, 10, line).spoil(3).table().add("dy", std::vector(50, 1.0)))
            .size();
  }
  EXPECT_LE(notes, 1);
}

TEST(Notes, NameATrendInTheResiduals) {
  for (const double rate : {0.6, 9.0}) {
    const Table table =
        Simulated(1, 200, 10, [&](double x) { return x + 2 * std::sin(rate * x); }).table();
    EXPECT_THAT(notes_of(table, "y ~ a*x + b + robust(s)"), Contains(HasSubstr("gp(matern32(x))")));
    EXPECT_THAT(notes_of(table), Contains(HasSubstr("the curve misfits")));
  }
}

TEST(Notes, NameAdjacentOutliers) {
  const auto spectrum = [](double x) { return std::abs(x - 4) < 0.25 ? 30 : 5; };
  EXPECT_THAT(notes_of(Simulated(2, 100, 10, spectrum).table()),
              Contains(AllOf(HasSubstr("all above"), HasSubstr("spectral line"))));
}

TEST(Notes, NameErrorBarsThatAreFarOff) {
  const auto with_errors = [](std::vector<double> errors) {
    return Simulated(3, 40, 10, line).table().add("dy", std::move(errors));
  };
  EXPECT_THAT(notes_of(with_errors(std::vector(40, 5.0))), Contains(HasSubstr("look too large")));
  EXPECT_THAT(notes_of(with_errors(std::vector(40, 0.2))), Contains(HasSubstr("extra scatter")));
  EXPECT_THAT(
      fit(with_errors(std::vector(40, 0.2)), Model("y ~ normal(a*x + b, dy)")).verdict().problems,
      Contains(HasSubstr("then too small")));
  std::vector<double> one_huge(40, 1.0);
  one_huge[6] = 999;
  EXPECT_THAT(notes_of(with_errors(one_huge)), ElementsAre(HasSubstr("1 row (7)")));
}

TEST(Notes, NameAFractionOrAParameterAtItsLimit) {
  EXPECT_THAT(notes_of(Simulated(4, 100, 10, line).spoil(45, 50).table()),
              Contains(HasSubstr("count as outliers")));
  EXPECT_THAT(notes_of(Simulated(4, 40, 10, line).table(), "a ~ uniform(0, 1.9); y ~ a*x + b"),
              Contains(HasSubstr("a is pressed against its prior's bound of 1.9")));
}

}  // namespace
}  // namespace inlier::test
