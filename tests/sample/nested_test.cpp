#include "sample/nested.hpp"

#include <numbers>

#include "analysis/evidence_verdict.hpp"
#include "analysis/summariser.hpp"
#include "helpers.hpp"
#include "sample/pareto.hpp"

namespace inlier::test {
namespace {

using namespace sampling;  // NOLINT(google-build-using-namespace)

/// A standard normal prior and the likelihood exp(−99·|x|²/2), so that Z = 10^−dimension.
class Bowl : public Integrand {
 public:
  explicit Bowl(Index dimension) : dimension_(dimension) {}
  Shape shape() const override { return {dimension_}; }
  Points draw_prior(Index count, Random& random) const override {
    return Points::NullaryExpr(count, dimension_, [&] { return random.normal(); });
  }
  void evaluate(Batch& batch, Index first, Index count) const override {
    for (Index row = first; row < first + count; ++row) {
      const double squares = batch.points.row(row).squaredNorm();
      batch.log_prior[row] =
          -0.5 * (squares + static_cast<double>(dimension_) * std::log(2 * std::numbers::pi));
      batch.log_likelihood[row] = -49.5 * squares;
    }
  }

 private:
  Index dimension_;
};

Verdict verdict_on(const InsertionTest& test) {
  return analysis::judge(analysis::EvidenceFindings{
      .evidence = {.live_points = 100, .insertion_p = test.p_value()}, .memory = test.memory()});
}

TEST(Nested, ItsOwnErrorMatchesItsScatter) {
  std::vector<double> scores;
  int sound = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    const NestedRun run = nested_sampling(Bowl(3), {.live_points = 100, .seed = seed}, Workers());
    scores.push_back((run.log_z + 3 * std::numbers::ln10) / run.error);
    sound += verdict_on(run.insertion).ok ? 1 : 0;
  }
  EXPECT_NEAR(analysis::spread(scores).mean, 0, 0.35);
  EXPECT_THAT(analysis::spread(scores).sd, AllOf(testing::Gt(0.8), testing::Lt(1.25)));
  EXPECT_GE(sound, 99);
}

TEST(Nested, PhantomsAreWeightedLikeThePosterior) {
  const NestedRun run = nested_sampling(Bowl(4), {.live_points = 1000}, Workers());
  const auto& [batch, weights] = run.posterior;
  const Index phantoms = batch.size() - run.dead.size();
  ASSERT_GT(phantoms, 2000);
  const Vector squares = batch.points.rowwise().squaredNorm();
  EXPECT_NEAR(weights.tail(phantoms).dot(squares.tail(phantoms)) / weights.tail(phantoms).sum(),
              0.04, 0.003);
}

TEST(Nested, ACrippledSamplerFailsTheVerdict) {
  const NestedRun run = nested_sampling(Bowl(20), {.live_points = 200, .effort = 0.01}, Workers());
  EXPECT_FALSE(verdict_on(run.insertion).ok);
}

TEST(Nested, DrawsThatRankTooHighFailTheInsertionTest) {
  Random random(1, Purpose::nested);
  for (const double power : {1.0, 0.8}) {
    InsertionTest test;
    for (int round = 0; round < 20; ++round) {
      Vector survivors = Vector::NullaryExpr(100, [&] { return random.uniform(); });
      const Vector starts = survivors;
      std::ranges::sort(survivors);
      test.add(survivors, starts,
               Vector::NullaryExpr(100, [&] { return std::pow(random.uniform(), power); }));
    }
    EXPECT_EQ(verdict_on(test).ok, power == 1);
  }
}

TEST(Pareto, RecoversTheShapeOfATail) {
  Random random(1, Purpose::importance);
  for (const double shape : {-0.5, 0.3, 0.9}) {
    Vector weights = Vector::NullaryExpr(
        100'000, [&] { return (std::pow(random.uniform(), -shape) - 1) / shape; });
    const double largest = weights.maxCoeff();
    EXPECT_NEAR(pareto_smooth(weights), shape, 0.15);
    EXPECT_LE(weights.maxCoeff(), largest);
  }
  Vector even = Vector::Ones(1000);
  EXPECT_LT(pareto_smooth(even), 0);
}

TEST(Pareto, AHeavyTailIsNamedInTheVerdict) {
  analysis::EvidenceFindings findings{
      .evidence = {.error = 0.2, .live_points = 100, .pareto_k = 0.9}};
  EXPECT_THAT(analysis::judge(findings).notes, ElementsAre(HasSubstr("Pareto k = 0.90")));
  findings.least_log_z = 2;
  EXPECT_THAT(analysis::judge(findings).problems, ElementsAre(HasSubstr("missed mass")));
}

}  // namespace
}  // namespace inlier::test
