#include "analysis/summariser.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/autocorrelation.hpp"
#include "graph/special.hpp"
#include "simd/sort.hpp"

namespace inlier::analysis {
namespace {

// Blom's score for a rank that counts from 0.
double normal_score(double rank, std::size_t count) {
  return graph::special::normal_quantile((rank + 0.625) / (static_cast<double>(count) + 0.25));
}

// The groups of a catalogue ask for the same few counts again and again.
std::shared_ptr<const std::vector<double>> scores_for(std::size_t count) {
  constexpr std::size_t longest_kept = 4096;
  constexpr std::size_t most_kept = 32;
  thread_local std::map<std::size_t, std::shared_ptr<const std::vector<double>>> kept;
  if (const auto found = kept.find(count); found != kept.end()) return found->second;
  std::vector<double> scores(count);
  for (std::size_t rank = 0; rank < count / 2; ++rank) {
    scores[rank] = normal_score(static_cast<double>(rank), count);
    scores[count - 1 - rank] = -scores[rank];
  }
  auto shared = std::make_shared<const std::vector<double>>(std::move(scores));
  if (kept.size() == most_kept) kept.clear();
  if (count <= longest_kept) kept.emplace(count, shared);
  return shared;
}

std::vector<double> in_order(std::span<const double> values, std::span<const std::uint32_t> order) {
  std::vector<double> sorted(order.size());
  std::ranges::transform(order, sorted.begin(), [&](std::uint32_t i) { return values[i]; });
  return sorted;
}

void find_narrowest_interval(std::span<const double> sorted, double probability,
                             Estimate& estimate) {
  const auto span =
      std::min(static_cast<std::size_t>(probability * static_cast<double>(sorted.size())),
               sorted.size() - 1);
  std::size_t best = 0;
  for (std::size_t i = 1; i + span < sorted.size(); ++i) {
    if (sorted[i + span] - sorted[i] < sorted[best + span] - sorted[best]) best = i;
  }
  estimate.low = sorted[best];
  estimate.high = sorted[best + span];
}

// The order by distance from the median: a merge of the two sides, with no second sort.
std::vector<std::uint32_t> folded_order(std::span<const double> sorted,
                                        std::span<const std::uint32_t> order, double median) {
  std::vector<std::uint32_t> folded(order.size());
  std::size_t low = 0;
  std::size_t high = order.size() - 1;
  for (std::size_t place = order.size(); place-- > 0;) {
    const bool low_is_further = median - sorted[low] > sorted[high] - median;
    folded[place] = order[low_is_further ? low : high];
    low += low_is_further ? 1 : 0;
    high -= low_is_further ? 0 : 1;
  }
  return folded;
}

}  // namespace

double quantile(std::span<const double> sorted, double probability) {
  if (sorted.size() == 1) return sorted.front();
  const double at = probability * static_cast<double>(sorted.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(at), sorted.size() - 2);
  return sorted[below] + (at - static_cast<double>(below)) * (sorted[below + 1] - sorted[below]);
}

Spread spread(std::span<const double> values) {
  // Taken about the first value, so that a constant has no spread at all.
  const auto offsets =
      Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values)) - values.front();
  const double mean = offsets.mean();
  return {values.front() + mean,
          std::sqrt((offsets - mean).square().sum() / static_cast<double>(values.size() - 1))};
}

Sorted describe(std::span<const double> values, double interval, Estimate& estimate) {
  estimate = {.name = std::move(estimate.name),
              .vector = std::move(estimate.vector),
              .derived = estimate.derived};
  const Spread moments = spread(values);
  if (!std::isfinite(moments.mean)) return {};
  estimate.mean = moments.mean;
  estimate.sd = moments.sd;

  Sorted sorted{simd::ascending_order(values)};
  sorted.values = in_order(values, sorted.order);
  estimate.median = quantile(sorted.values, 0.5);
  estimate.q10 = quantile(sorted.values, 0.1);
  estimate.q16 = quantile(sorted.values, 0.16);
  estimate.q84 = quantile(sorted.values, 0.84);
  estimate.q90 = quantile(sorted.values, 0.9);
  find_narrowest_interval(sorted.values, interval, estimate);
  return sorted;
}

Summariser::Summariser(std::size_t chains, std::size_t draws, double interval)
    : chains_(chains),
      draws_(draws),
      interval_(interval),
      held_scores_(scores_for(chains * (draws / 2) * 2)),
      scores_(*held_scores_) {}

// Each chain's two halves, without the middle draw of an odd number.
std::vector<double> Summariser::split(std::span<const double> values) const {
  std::vector<double> halves;
  halves.reserve(scores_.size());
  for (std::size_t chain = 0; chain < chains_; ++chain) {
    const std::span<const double> whole = values.subspan(chain * draws_, draws_);
    for (const auto half : {whole.first(draws_ / 2), whole.last(draws_ / 2)}) {
      halves.append_range(half);
    }
  }
  return halves;
}

// Tied values share their mean rank.
template <typename Key>
void Summariser::assign_scores(std::span<const std::uint32_t> order, Key key,
                               std::span<double> scores) const {
  for (std::size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    const double value = key(order[begin]);
    while (end < order.size() && key(order[end]) == value) ++end;
    const std::size_t twice_rank = begin + end - 1;
    const double score = twice_rank % 2 == 0
                             ? scores_[twice_rank / 2]
                             : normal_score(static_cast<double>(twice_rank) / 2, scores_.size());
    for (std::size_t i = begin; i < end; ++i) scores[order[i]] = score;
  }
}

void Summariser::diagnose(std::span<const double> halves, std::span<const std::uint32_t> order,
                          std::span<const double> all_sorted, Estimate& estimate) const {
  std::vector<double> work(halves.size());
  assign_scores(order, [&](std::uint32_t i) { return halves[i]; }, work);
  const Mixing bulk = mixing(work, 2 * chains_);
  estimate.ess_bulk = bulk.effective_size;

  const std::vector<double> sorted = in_order(halves, order);
  const double median = (sorted[sorted.size() / 2 - 1] + sorted[sorted.size() / 2]) / 2;
  assign_scores(
      folded_order(sorted, order, median),
      [&](std::uint32_t i) { return std::abs(halves[i] - median); }, work);
  estimate.r_hat = std::max(bulk.r_hat, r_hat(work, 2 * chains_));

  const auto tail = [&](double probability) {
    const double limit = quantile(all_sorted, probability);
    std::ranges::transform(halves, work.begin(),
                           [=](double value) { return value <= limit ? 1.0 : 0.0; });
    return mixing(work, 2 * chains_).effective_size;
  };
  estimate.ess_tail = std::min(tail(0.05), tail(0.95));
}

void Summariser::summarise(std::span<const double> values, Estimate& estimate) const {
  const auto [order, sorted] = describe(values, interval_, estimate);
  if (sorted.empty() || sorted.front() == sorted.back()) return;
  if (draws_ % 2 == 0) {
    diagnose(values, order, sorted, estimate);
  } else {
    const std::vector<double> halves = split(values);
    diagnose(halves, simd::ascending_order(halves), sorted, estimate);
  }
}

}  // namespace inlier::analysis
