#include "sample/nested.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sample/constrained_moves.hpp"

namespace inlier::sampling {
namespace {

using Stop = NestedRun::Stop;

constexpr double flat = 1e-9;
// First draws go on until half the live points rise above the lowest, or for this many batches.
constexpr int batches_on_a_plateau = 100;
constexpr double nanoseconds_to_find_support = 5e9;
// Phantoms from rounds that hold less of the evidence than e to this are forgotten.
constexpr double negligible = -15;

Indices range(Index first, Index last) {
  Indices rows(static_cast<std::size_t>(last - first));
  std::ranges::iota(rows, first);
  return rows;
}

double log_add(double a, double b) {
  return a == minus_infinity ? b : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

class Run {
 public:
  Run(const Integrand& integrand, const NestedSettings& settings, const Workers& workers)
      : integrand_(integrand),
        settings_(settings),
        workers_(workers),
        random_(settings.seed, Purpose::nested),
        moves_(integrand, settings.seed, settings.effort, workers) {}

  NestedRun finish() && {
    if (!draw_first()) return {.stop = Stop::nothing_found, .evaluations = first_draws_};
    result_.round_evaluations = {first_draws_};
    while (!should_stop()) {
      const std::uint64_t before = evaluations();
      replace_lower_half();
      result_.round_evaluations.push_back(evaluations() - before);
    }
    bury(live_.size());
    result_.dead = Batch::joined(dead_);
    result_.births = Vector::Map(dead_births_.data(), std::ssize(dead_births_));
    result_.evaluations = evaluations();
    weigh();
    return std::move(result_);
  }

 private:
  /// Points drawn from the prior above a threshold.
  struct Round {
    double threshold = minus_infinity;
    double log_volume = 0;
    Index born = 0;
    Batch phantoms;
  };

  [[nodiscard]] std::uint64_t evaluations() const { return first_draws_ + moves_.evaluations(); }
  [[nodiscard]] double highest() const { return live_.log_likelihood[live_.size() - 1]; }

  // Draws of zero likelihood are only counted.
  bool draw_first() {
    const Index wanted = settings_.live_points;
    std::vector<Batch> found;
    Index finite = 0;
    Index lowest_count = 0;
    double lowest = infinity;
    const auto affordable =
        std::min(settings_.most_evaluations / 2,
                 static_cast<std::uint64_t>(nanoseconds_to_find_support /
                                            (integrand_.shape().nanoseconds + 200)));
    do {
      const Batch drawn = evaluated(integrand_, integrand_.draw_prior(wanted, random_), workers_);
      first_draws_ += static_cast<std::uint64_t>(wanted);
      Indices rows = range(0, wanted);
      std::erase_if(rows, [&](Index i) { return drawn.log_likelihood[i] == minus_infinity; });
      found.push_back(drawn.picked(rows));
      finite += found.back().size();
      for (const double value : found.back().log_likelihood) {
        if (value < lowest) lowest_count = 0;
        lowest = std::min(lowest, value);
        lowest_count += value == lowest ? 1 : 0;
      }
    } while (finite - lowest_count < wanted / 2 && finite < batches_on_a_plateau * wanted &&
             first_draws_ < affordable);
    if (finite < 4) return false;
    const double share = static_cast<double>(finite) / static_cast<double>(first_draws_);
    log_volume_ = std::log(share);
    first_variance_ = (1 - share) / static_cast<double>(finite);
    rounds_.push_back({minus_infinity, log_volume_, finite, found.front().picked({})});
    set_live(Batch::joined(found), Vector::Constant(finite, minus_infinity));
    return true;
  }

  void set_live(const Batch& points, const Vector& births) {
    Indices order = range(0, points.size());
    std::ranges::stable_sort(order, {}, [&](Index i) { return points.log_likelihood[i]; });
    live_ = points.picked(order);
    births_ = births(order);
  }

  bool should_stop() {
    const double bound = std::max(highest(), settings_.known_peak) + log_volume_;
    const double gap = bound - log_z_ - std::log(settings_.tolerance);
    if (settings_.on_progress && std::isfinite(gap)) {
      // The gap shrinks unevenly, so its logarithm measures what is left.
      settings_.on_progress(-log_volume_ / (3 * std::log1p(std::max(gap, 0.0)) - log_volume_));
    }
    if (gap < 0) return true;
    if (highest() - live_.log_likelihood[0] <= flat * (1 + 1e-4 * std::abs(highest()))) {
      result_.stop = Stop::plateau;
    } else if (evaluations() >= settings_.most_evaluations) {
      result_.stop = Stop::budget;
    }
    return result_.stop != Stop::converged;
  }

  // Each death shrinks the volume by 1/n, for the n then alive. Points that tie die together and
  // are replaced only afterwards, which is right on a plateau too (Fowlie et al. 2021).
  void bury(Index count) {
    for (Index i = 0; i < count; ++i) {
      const auto alive = static_cast<double>(live_.size() - i);
      const double log_shell = alive == 1 ? 0 : std::log(-std::expm1(-1 / alive));
      log_weights_.push_back(live_.log_likelihood[i] + log_volume_ + log_shell);
      log_z_ = log_add(log_z_, log_weights_.back());
      log_volume_ -= 1 / alive;
      log_volumes_.push_back(log_volume_);
      alive_.push_back(alive);
      dead_births_.push_back(births_[i]);
    }
    dead_.push_back(live_.picked(range(0, count)));
  }

  [[nodiscard]] Index number_to_replace() const {
    const Vector& values = live_.log_likelihood;
    const Index kept = std::min(settings_.live_points, live_.size()) / 2;
    const auto [first, last] = std::ranges::equal_range(values, values[live_.size() - kept - 1]);
    return (last == values.end() ? first : last) - values.begin();
  }

  void replace_lower_half() {
    const Index count = number_to_replace();
    const double threshold = live_.log_likelihood[count - 1];
    bury(count);
    const Batch survivors = live_.picked(range(count, live_.size()));
    const Index born =
        std::max(settings_.live_points - survivors.size(), settings_.live_points / 2);

    // A few survivors of a plateau show no shape, so some of the dead join them for that.
    const Index shown =
        std::min(live_.size(), std::max(survivors.size(), 2 * live_.points.cols() + 8));
    Indices rows = resample(Vector::Ones(survivors.size()), born, random_);
    for (Index& row : rows) row += shown - survivors.size();
    const Batch top = live_.picked(range(live_.size() - shown, live_.size()));
    const HeldOutShapes shapes(top.points, rows);
    Batch chains = top.picked(rows);
    const Vector starts = chains.log_likelihood;
    rounds_.push_back(
        {threshold, log_volume_, born, moves_.run(chains, shapes, threshold, random_)});
    result_.insertion.add(survivors.log_likelihood, starts, chains.log_likelihood);

    Vector births(survivors.size() + born);
    births << births_.tail(survivors.size()), Vector::Constant(born, threshold);
    set_live(Batch::joined(std::array{survivors, std::move(chains)}), births);
    for (; oldest_ + 1 < rounds_.size(); ++oldest_) {
      const Round& next = rounds_[oldest_ + 1];
      if (next.threshold + rounds_[oldest_].log_volume > log_z_ + negligible) break;
      rounds_[oldest_].phantoms = survivors.picked({});
    }
  }

  void weigh() {
    const Vector& log_likelihood = result_.dead.log_likelihood;
    const Vector shares = normalised_exp(Vector::Map(log_weights_.data(), log_likelihood.size()));
    result_.log_z = log_z_;
    // The logarithm of each shrinkage has variance 1/n², and moves log Z by the share of the
    // evidence that lies above that point's likelihood.
    double variance = first_variance_;
    double later = 0;
    for (std::size_t i = alive_.size() - 1; i-- > 0;) {
      const auto row = static_cast<Index>(i);
      later += shares[row + 1];
      const double above = later - std::exp(log_likelihood[row] + log_volumes_[i] - log_z_);
      variance += std::pow(above / alive_[i], 2);
    }
    // Chains that remember their starts act as an autoregression does on a mean.
    const double memory = std::clamp(result_.insertion.memory(), 0.0, 0.9);
    result_.error = std::sqrt(variance * (1 + memory) / (1 - memory));
    weigh_with_phantoms(effective_size(shares));
  }

  // Taken together, the points have the prior's density times Σ count/volume over the rounds whose
  // thresholds they exceed. Phantoms are correlated, so they do not add to the effective size.
  void weigh_with_phantoms(double effective) {
    std::vector<Batch> parts = {result_.dead};
    std::vector<double> log_densities;
    double sum = minus_infinity;
    for (Round& round : rounds_) {
      sum = log_add(sum, std::log(static_cast<double>(round.born + round.phantoms.size())) -
                             round.log_volume);
      log_densities.push_back(sum);
      parts.push_back(std::move(round.phantoms));
    }
    Batch all = Batch::joined(parts);
    const Vector weights = relative_to_largest(all.log_likelihood.unaryExpr([&](double value) {
      const auto above = std::ranges::lower_bound(rounds_, value, {}, &Round::threshold);
      return value - log_densities[static_cast<std::size_t>(above - rounds_.begin() - 1)];
    }));
    result_.posterior = {std::move(all), weights * (effective / weights.sum())};
  }

  const Integrand& integrand_;
  const NestedSettings& settings_;
  const Workers& workers_;
  Random random_;
  ConstrainedMoves moves_;
  std::uint64_t first_draws_ = 0;
  double first_variance_ = 0;

  Batch live_;  ///< In ascending likelihood.
  Vector births_;
  double log_volume_ = 0;
  double log_z_ = minus_infinity;
  std::vector<Round> rounds_;
  std::size_t oldest_ = 0;  ///< The first round that still has its phantoms.

  std::vector<Batch> dead_;
  std::vector<double> dead_births_;
  std::vector<double> log_weights_;
  std::vector<double> log_volumes_;
  std::vector<double> alive_;
  NestedRun result_;
};

}  // namespace

NestedRun nested_sampling(const Integrand& integrand, const NestedSettings& settings,
                          const Workers& workers) {
  return Run(integrand, settings, workers).finish();
}

}  // namespace inlier::sampling
