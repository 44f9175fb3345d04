#include "rough/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace inlier::rough {
namespace {

constexpr Index baseline_blocks = 40;
// One outlier must not pass for a feature.
constexpr double largest_pull = 3;
constexpr double least_significance = 4.5;
constexpr int most_features = 10;
constexpr Index rows_per_feature = 24;

Array pulls_from_baseline(Array values) {
  const Index size = values.size();
  for (Index block = 0; block < baseline_blocks; ++block) {
    auto part =
        values.segment(block * size / baseline_blocks,
                       (block + 1) * size / baseline_blocks - block * size / baseline_blocks);
    part -= median(part);
  }
  return (values / nonzero_spread(values)).min(largest_pull).max(-largest_pull);
}

// Marks rows from three times the width of the strongest run, and clears the run.
bool take_strongest(Array& pulls, std::vector<bool>& marked) {
  Array sums = Array::Zero(pulls.size() + 1);
  std::partial_sum(pulls.begin(), pulls.end(), sums.begin() + 1);
  double strongest = least_significance;
  Index first = 0;
  Index width = 0;
  for (Index length = 3; length < pulls.size() / baseline_blocks; length *= 2) {
    const Index count = sums.size() - length;
    Index place = 0;
    const double strength =
        (sums.tail(count) - sums.head(count)).abs().maxCoeff(&place) / std::sqrt(length);
    if (strength > strongest) {
      std::tie(strongest, first, width) = std::tuple(strength, place, length);
    }
  }
  const Index begin = std::max<Index>(first - width, 0);
  const Index count = std::min(first + 2 * width, pulls.size()) - begin;
  for (Index i = 0; i < rows_per_feature && count > 0; ++i) {
    marked[static_cast<std::size_t>(begin + i * count / rows_per_feature)] = true;
  }
  pulls.segment(begin, count).setZero();
  return width > 0;
}

}  // namespace

RowChoice with_features(const Curves& curves, const RowChoice& all, RowChoice chosen) {
  for (std::size_t part = 0; part < all.size(); ++part) {
    const std::vector<std::uint32_t>& rows = all[part];
    if (chosen[part].size() == rows.size()) continue;
    Array pulls = pulls_from_baseline(values_at(
        curves.problem, curves.parts[part].observation->observed, {rows.size(), 0, rows.data()}));
    std::vector<bool> marked(rows.size());
    for (int i = 0; i < most_features && take_strongest(pulls, marked);) ++i;
    const std::unordered_set<std::uint32_t> before(chosen[part].begin(), chosen[part].end());
    chosen[part].clear();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (marked[i] || before.contains(rows[i])) chosen[part].push_back(rows[i]);
    }
  }
  return chosen;
}

}  // namespace inlier::rough
