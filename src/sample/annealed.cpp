#include "sample/annealed.hpp"

#include <algorithm>

#include "sample/importance.hpp"
#include "sample/pareto.hpp"
#include "support/spares.hpp"

namespace inlier::sampling {
namespace {

constexpr double proposal_freedom = 6;
constexpr Index pilot_draws = 16;
constexpr double fewest_runs = 64;
// An error is believed from this many draws, if they are affordable.
constexpr double trusted_draws = 2000;
constexpr double most_draws = 2e7;
// With fewer, rare weights are very large even where the usual ones agree.
constexpr std::size_t fewest_steps = 8;
constexpr std::size_t slowing = 4;
constexpr std::size_t slowest_steps = 128;
constexpr double tolerable_k = 0.55;
constexpr double usual_step_count = 32;
constexpr double most_steps = 1024;
// Of a log density's estimate. More steps than this takes would be better spent on more draws.
constexpr double wanted_variance = 0.2;

class Annealer {
 public:
  Annealer(const Target& target, const AnnealedSettings& settings, const Workers& workers)
      : shape_(target.shape()),
        settings_(settings),
        workers_(workers),
        densities_([&target] { return target.density(1); }) {}

  [[nodiscard]] double cost() const {
    return shape_.nanoseconds + static_cast<double>(steps + 3) * shape_.pass_nanoseconds;
  }

  Vector log_densities(const Points& points) {
    Vector values(points.rows());
    const auto count = static_cast<std::size_t>(points.rows());
    workers_.for_each(count, cost(), [&](std::size_t i) {
      Random random(settings_.seed, Purpose::annealing, streams_ + i);
      const Vector position = points.row(static_cast<Index>(i));
      const double value = densities_.borrow()->annealed(position.data(), steps, random);
      values[static_cast<Index>(i)] = std::isfinite(value) ? value : minus_infinity;
    });
    streams_ += count;
    evaluations += count * (steps + 4);
    return values;
  }

  /// Of the logarithm of one estimate.
  [[nodiscard]] double variance() const { return at_one_step_ / static_cast<double>(steps); }

  /// Sets the steps.
  void tune(const Points& usual) {
    const double affordable =
        std::clamp(settings_.nanoseconds / (2 * fewest_runs * shape_.pass_nanoseconds),
                   usual_step_count, most_steps);
    const Vector first = log_densities(usual);
    Vector squares = (log_densities(usual) - first).cwiseAbs2();
    squares = squares.array().isNaN().select(infinity, squares);
    std::ranges::sort(std::span(squares.data(), pilot_draws));
    // An estimate near zero now and then does no harm, so the two largest are left out. The rest of
    // a normal sample this size have a mean square of 0.6.
    const auto tried = static_cast<double>(steps);
    at_one_step_ = tried * squares.head(pilot_draws - 2).mean() / (2 * 0.6);
    steps = static_cast<std::size_t>(
        std::fmin(std::fmax(at_one_step_ / wanted_variance, tried), affordable));
  }

  std::size_t steps = fewest_steps;
  std::uint64_t evaluations = 0;

 private:
  Target::Shape shape_;
  const AnnealedSettings& settings_;
  const Workers& workers_;
  Spares<Density> densities_;
  std::uint64_t streams_ = 1;
  double at_one_step_ = 0;
};

// A sample understates the scatter of weights that are very uneven. So the error is at least what
// log-normal noise of this variance gives, with the shortfall of a mean that its largest term
// rules.
double error_from_noise(double variance, double draws) {
  const double shortfall = std::max(std::sqrt(variance / 2) - std::sqrt(std::log(draws)), 0.0);
  const double scatter = std::min(std::log1p(std::expm1(variance) / draws), variance);
  return std::hypot(std::sqrt(scatter), shortfall * shortfall);
}

// With the annealer's steps as they are. It gives up early on weights with a long tail, unless it
// is the last.
AnnealedRun estimate(Annealer& annealer, const Mixture& mixture, const AnnealedSettings& settings,
                     double affordable, bool is_last, Random& random) {
  AnnealedRun run;
  Vector log_weights;
  for (double wanted = std::min(affordable, trusted_draws);
       static_cast<double>(log_weights.size()) + 1 <= wanted;) {
    const Index more = std::min(static_cast<Index>(wanted) - log_weights.size(),
                                std::max<Index>(log_weights.size(), pilot_draws));
    const bool fixed = mixture.blobs.empty();
    const Points points =
        fixed ? Points(more, 0)
              : mixture.draw(Vector::NullaryExpr(more, [&] { return random.uniform(); }), random);
    log_weights.conservativeResize(log_weights.size() + more);
    log_weights.tail(more) = annealer.log_densities(points);
    if (!fixed) log_weights.tail(more) -= mixture.at(points).logarithms;

    const auto draws = static_cast<double>(log_weights.size());
    Vector weights = relative_to_largest(log_weights);
    run.log_z = log_sum_exp(log_weights) - std::log(draws);
    run.ess = effective_size(weights);
    run.error = std::max(std::sqrt(std::max(1 / run.ess - 1 / draws, 0.0)),
                         error_from_noise(annealer.variance(), draws));
    run.pareto_k = pareto_smooth(weights);
    if (!is_last && draws >= trusted_draws && run.pareto_k > tolerable_k) break;
    const double needed = draws * std::pow(run.error / settings.target_error, 2);
    wanted = std::fmin(std::fmax(needed > draws ? 1.05 * needed : 0, trusted_draws), affordable);
    if (settings.on_progress) settings.on_progress(draws / wanted);
  }
  return run;
}

}  // namespace

AnnealedRun annealed_importance(const Target& target, const Weighted& posterior,
                                const AnnealedSettings& settings, const Workers& workers) {
  Random random(settings.seed, Purpose::annealing);
  const bool fixed = target.shape().dimension == 0;
  Mixture mixture;
  if (!fixed) mixture = {mixture_around(posterior, random).blobs, proposal_freedom};
  Annealer annealer(target, settings, workers);
  annealer.tune(
      fixed ? Points(pilot_draws, 0)
            : posterior.batch.picked(resample(posterior.weights, pilot_draws, random)).points);
  // A long tail is the sign of states that are seldom reached, which slower annealing does reach.
  for (;; annealer.steps *= slowing) {
    const double affordable =
        std::clamp(settings.nanoseconds / annealer.cost(), fewest_runs, most_draws);
    const bool is_last = affordable < slowing * trusted_draws || annealer.steps >= slowest_steps;
    AnnealedRun run = estimate(annealer, mixture, settings, affordable, is_last, random);
    run.evaluations = annealer.evaluations;
    if (is_last || run.pareto_k <= tolerable_k) return run;
  }
}

}  // namespace inlier::sampling
