#include "rough/search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "rough/guesses.hpp"
#include "rough/periods.hpp"

namespace inlier::rough {
namespace {

constexpr std::size_t starts_per_batch = 8;
constexpr int candidates_per_start = 12;
constexpr int most_steps = 40;
constexpr double least_gain = 0.01;
constexpr int confirming_starts = 5;
constexpr std::size_t most_solutions = 24;
// A larger subset is too seldom free of outliers to be worth solving.
constexpr Index largest_subset = 16;
constexpr Index neighbours = 3;

// 0 for a row that lies far outside the range of its neighbours along the first input, else 1.
Array without_spikes(const Sample& sample) {
  Array kept = Array::Ones(sample.size());
  for (const Sample::Segment& segment : sample.segments) {
    constexpr Index width = 2 * neighbours + 1;
    if (!segment.part->robust || segment.count < width) continue;
    const Array values = segment.of(sample.observed);
    Array low(segment.count);
    Array high(segment.count);
    for (Index i = 0; i < segment.count; ++i) {
      Eigen::Array<double, width, 1> window =
          values.segment<width>(std::clamp<Index>(i - neighbours, 0, segment.count - width));
      std::ranges::sort(std::span(window.data(), width));
      low[i] = window[2];
      high[i] = window[width - 3];
    }
    const Array room = 2 * (high - low) + 3 * median(high - low);
    segment.of(kept) = (values >= low - room && values <= high + room).cast<double>();
  }
  return kept;
}

// Whether, phases aside, each nonlinear value of one is some value of the other but for its sign.
// Two aliases of a period give the same curve at every row, and are still two answers.
bool relabels(const Curves& curves, const Solution& a, const Solution& b) {
  for (Index i = curves.linear; i < curves.size(); ++i) {
    bool found = !std::isnormal(a.sds[i]) || !std::isnormal(b.sds[i]) || curves.is_phase(i);
    for (Index j = curves.linear; j < curves.size() && !found; ++j) {
      found = std::abs(std::abs(a.position[i]) - std::abs(b.position[j])) <
              4 * std::max(a.sds[i], b.sds[j]);
    }
    if (!found) return false;
  }
  return true;
}

class Search {
 public:
  Search(const Sample& sample, const Transits& transits, std::uint64_t seed, const Workers& workers)
      : sample_(sample),
        curves_(*sample.curves),
        transits_(transits),
        seed_(seed),
        workers_(workers),
        roles_(roles_of(curves_)),
        frequencies_(frequencies_of(curves_)),
        weights_(sample.shape.inverse()),
        interest_(sample.size()) {
    for (const Sample::Segment& segment : sample.segments) {
      const Array values = segment.of(sample.observed);
      segment.of(interest_) = (values - median(values)).abs();
      if (!segment.part->error) segment.of(weights_) /= nonzero_spread(values);
    }
    cleaned_ = weights_ * without_spikes(sample);
  }

  std::vector<Solution> run(std::uint64_t& evaluations) && {
    const bool one_answer = roles_.empty() && !curves_.robust();
    const std::size_t free = roles_.size();
    const bool without_chance = free == 0 && curves_.size() > largest_subset;
    const std::size_t per_batch = without_chance ? 2 : starts_per_batch;
    const std::size_t fewest =
        1 + std::min<std::size_t>(free + free / 3, transits_.empty() ? 8 : 1);
    for (std::size_t batch = 0; batch < 4 * fewest + 2; ++batch) {
      run_starts(one_answer ? 1 : per_batch, [&](std::size_t i, Start& start) {
        // Later starts keep part of the best so far, which finds one component after another.
        start.keeps = batch > 0 && free > 1 && !found_.empty() && i % 2 == 0;
      });
      if (found_.empty()) continue;
      if (batch == 0 || (batch == fewest - 1 && free > 2)) try_periods();
      const bool sure = found_.front().starts >= confirming_starts || !frequencies_.empty();
      if (one_answer || without_chance || (batch + 1 >= fewest && sure)) break;
    }
    evaluations += evaluations_;
    return std::move(found_);
  }

 private:
  struct Start {
    bool keeps = false;
    const Frequency* frequency = nullptr;
    double value = 0;
  };

  // Under outliers, starts take turns: without the spikes, on every row, and on a few at random.
  [[nodiscard]] bool on_subset(std::size_t number) const {
    const bool many = roles_.empty() || sample_.size() < 8 * curves_.size();
    return curves_.robust() && curves_.size() <= largest_subset && number % 8 >= (many ? 2 : 6);
  }

  [[nodiscard]] Array subset(sampling::Random& random) const {
    Array weights = Array::Zero(sample_.size());
    const auto extra =
        static_cast<Index>(random() % static_cast<std::uint64_t>(1 + 2 * roles_.size()));
    for (const Sample::Segment& segment : sample_.segments) {
      Index wanted = std::min(curves_.size() + extra, segment.count);
      while (wanted > 0) {
        const Index row = segment.begin +
                          static_cast<Index>(random() % static_cast<std::uint64_t>(segment.count));
        if (std::exchange(weights[row], weights_[row]) == 0) --wanted;
      }
    }
    return weights;
  }

  Solution descend(std::size_t number, const Start& start) {
    sampling::Random random(seed_, sampling::Purpose::rough_starts, number);
    const bool from_best = start.keeps || start.frequency != nullptr;
    const Array interest = from_best ? found_.front().residuals.abs() : interest_;
    Guesser guesser(sample_, roles_, interest, random);
    Descent descent(sample_, workers_);
    const bool few = on_subset(number) && !from_best;
    const Array& usual = number % 4 == 1 && start.frequency == nullptr ? weights_ : cleaned_;
    Solution best;
    double least = infinity;
    for (int i = 0; i < (roles_.empty() && !few ? 1 : candidates_per_start); ++i) {
      Vector position = from_best ? found_.front().position : Vector::Ones(curves_.size());
      guesser.redraw(position, from_best ? 0.35 : 1);
      if (!from_best) transits_.place(number, position);
      if (start.frequency != nullptr) set_frequency(position, start, random);
      Solution candidate = descent.project(position, few ? subset(random) : usual);
      if (const double score = descent.score(candidate); score < least) {
        least = score;
        best = std::move(candidate);
      }
    }
    descent.least_squares(best, few ? most_steps / 4 : most_steps, least_gain);
    descent.settle(best, most_steps, least_gain);
    evaluations_ += descent.slopes().evaluations;
    for (const Frequency& frequency : frequencies_) {
      if (best.found() && is_alias(frequency, best.position[frequency.slot])) return {};
    }
    return best;
  }

  [[nodiscard]] bool is_alias(const Frequency& frequency, double value) const {
    const Slot& slot = curves_.slot(frequency.slot);
    return (slot.low <= 0 || std::isinf(slot.high)) &&
           frequency.cycles_at(value) > frequency.most_cycles + 1;
  }

  void set_frequency(Vector& position, const Start& start, sampling::Random& random) const {
    const Vector& best = found_.front().position;
    for (const Frequency& other : frequencies_) position[other.slot] = best[other.slot];
    position[start.frequency->slot] = start.value;
    for (const model::Oscillation& oscillation : curves_.oscillations) {
      if (!std::ranges::contains(oscillation.frequencies,
                                 curves_.slot(start.frequency->slot).unknown)) {
        continue;
      }
      for (const std::size_t phase : oscillation.phases) {
        const Index slot = curves_.slot_of(phase).value_or(0);
        if (curves_.slot(slot).angle) position[slot] = 2 * std::numbers::pi * random.uniform();
      }
    }
  }

  template <typename Describe>
  void run_starts(std::size_t count, Describe describe) {
    std::vector<Solution> reached(count);
    const auto nanoseconds = static_cast<double>(100 * sample_.size() * (curves_.size() + 4));
    workers_.for_each(count, nanoseconds, [&](std::size_t i) {
      Start start;
      describe(i, start);
      reached[i] = descend(starts_ + i, start);
    });
    starts_ += count;
    for (Solution& solution : reached) gather(sample_, found_, std::move(solution));
  }

  // Each frequency in turn, and again while that helps, since each hides the others' peaks.
  void try_periods() {
    for (std::size_t round = 0; round < frequencies_.size(); ++round) {
      const double before = found_.front().cost;
      for (const Frequency& frequency : frequencies_) {
        Solution base = found_.front();
        base.weights = cleaned_;
        const std::vector<double> values = likely_values(frequency, sample_, base, workers_);
        run_starts(values.size(),
                   [&](std::size_t i, Start& start) { start = {false, &frequency, values[i]}; });
      }
      if (found_.front().cost > before - 0.5) break;
    }
  }

  const Sample& sample_;
  const Curves& curves_;
  const Transits& transits_;
  std::uint64_t seed_;
  const Workers& workers_;
  std::vector<Role> roles_;
  std::vector<Frequency> frequencies_;
  Array weights_;
  Array cleaned_;
  Array interest_;
  std::size_t starts_ = 0;
  std::atomic<std::uint64_t> evaluations_ = 0;
  std::vector<Solution> found_;
};

}  // namespace

void gather(const Sample& sample, std::vector<Solution>& solutions, Solution solution) {
  if (!solution.found()) return;
  // In squared standard errors. A penalised descent stops short of the optimum, by up to two.
  const double tolerance = sample.penalises_plateaus ? 4 : 1;
  const auto get_penalised_cost = [&](const Solution& one) {
    return one.cost - (sample.penalises_plateaus ? one.log_response : 0);
  };
  const auto same = std::ranges::find_if(solutions, [&](const Solution& known) {
    const Array weights = known.weights.max(solution.weights);
    return std::abs(known.cost - solution.cost) < tolerance &&
           (weights * (known.residuals - solution.residuals)).square().sum() < tolerance &&
           relabels(*sample.curves, known, solution);
  });
  if (same == solutions.end()) {
    solutions.push_back(std::move(solution));
  } else {
    const int starts = same->starts + solution.starts;
    if (get_penalised_cost(solution) < get_penalised_cost(*same)) *same = std::move(solution);
    same->starts = starts;
  }
  std::ranges::stable_sort(solutions, {}, &Solution::cost);
  solutions.resize(std::min(solutions.size(), most_solutions));
}

std::vector<Solution> search(const Sample& sample, const Transits& transits, std::uint64_t seed,
                             const Workers& workers, std::uint64_t& evaluations) {
  return Search(sample, transits, seed, workers).run(evaluations);
}

}  // namespace inlier::rough
