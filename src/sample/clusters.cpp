#include "sample/clusters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "sample/weights.hpp"

namespace inlier::sampling {
namespace {

constexpr int deepest_cut = 10;
constexpr int bins = 32;
// Two equal normal blobs share this much at five standard deviations apart.
constexpr double least_overlap = 0.01;

double fewest_points(const Points& points) { return 1.5 * static_cast<double>(points.cols()) + 4; }

struct Cut {
  double separation = 0;  ///< Mostly the share of the variance that lies between the two sides.
  double at = 0;
};

// Otsu's threshold, with a preference for an empty valley. Without that, two rings side by side
// would be cut into strips that each span both.
Cut best_cut(const Vector& values, const Vector& weights, double fewest) {
  const double low = values.minCoeff();
  const double step = (values.maxCoeff() - low) / (bins - 0.01);
  if (!std::isnormal(step)) return {};
  const double total = weights.sum();
  const double mean = weights.dot(values) / total;
  const double variance = weights.dot((values.array() - mean).square().matrix()) / total;
  std::array<double, bins> masses{};
  std::array<double, bins> moments{};
  for (Index i = 0; i < values.size(); ++i) {
    const auto bin = static_cast<std::size_t>(static_cast<int>((values[i] - low) / step));
    masses[bin] += weights[i];
    moments[bin] += weights[i] * (values[i] - mean);
  }
  Cut best;
  double mass = 0;
  double moment = 0;
  for (std::size_t bin = 0; bin + 1 < bins; ++bin) {
    mass += masses[bin];
    moment += moments[bin];
    if (mass < fewest || total - mass < fewest) continue;
    const double crowding = (masses[bin] + masses[bin + 1]) / std::min(mass, total - mass);
    const double separation =
        std::max(0.7, 1 - 3 * crowding) * moment * moment / (mass * (total - mass) * variance);
    if (separation > best.separation) {
      best = {separation, low + step * static_cast<double>(bin + 1)};
    }
  }
  return best;
}

// Tries each coordinate, and each after the earlier ones are regressed out, which shows a gap or a
// bend that a correlation hides.
std::array<Indices, 2> halves(const Points& points, const Vector& weights, const Blob& whole) {
  const Points whitened = whole.whitened(points);
  Cut best;
  Vector along;
  Vector values;
  for (Index i = 1; i < 2 * points.cols(); ++i) {
    values = (i % 2 == 0 ? points : whitened).col(i / 2);
    const Cut cut = best_cut(values, weights, fewest_points(points));
    if (cut.separation <= best.separation) continue;
    best = cut;
    along = values;
  }
  std::array<Indices, 2> sides;
  for (Index i = 0; i < along.size(); ++i) sides[along[i] < best.at ? 0 : 1].push_back(i);
  return sides;
}

struct Fitted {
  std::vector<Blob> blobs;
  double score = 0;  ///< The log-likelihood that new points would have, up to a constant.
};

Fitted cut(const Points& points, const Vector& weights, double overlap, int depth) {
  const Blob whole = Blob::around(points, weights);
  const double count = whole.weight;
  const auto size = static_cast<double>(points.cols());
  // Twice the corrected Akaike penalty, since the cuts too are fitted.
  const double penalty = count * (size * (size + 3) + 2) / std::max(count - size - 2, 1.0);
  Fitted best{{whole}, count * ((1 - overlap) * std::log(count) - whole.log_volume()) - penalty};
  if (depth == deepest_cut || count < 2 * fewest_points(points)) return best;
  Fitted parts;
  for (const Indices& side : halves(points, weights, whole)) {
    if (std::ssize(side) < points.cols() + 2) return best;
    Fitted part = cut(points(side, Eigen::indexing::all), weights(side), overlap, depth + 1);
    parts.score += part.score;
    std::ranges::move(part.blobs, std::back_inserter(parts.blobs));
  }
  return parts.score > best.score ? parts : best;
}

}  // namespace

std::vector<Blob> cut_into_blobs(const Points& points, const Vector& weights, double overlap) {
  return cut(points, weights, overlap, 0).blobs;
}

void refit(Mixture& mixture, const Points& points, const Vector& weights) {
  const Matrix shares = mixture.at(points).shares;
  std::vector<Blob> blobs;
  for (const auto& share : shares.colwise()) {
    Indices rows;
    for (Index i = 0; i < share.size(); ++i) {
      if (share[i] > 0.01) rows.push_back(i);
    }
    const Vector own = weights(rows).cwiseProduct(share(rows));
    if (own.sum() < 0.7 * fewest_points(points)) continue;
    blobs.push_back(Blob::around(points(rows, Eigen::indexing::all), own));
  }
  if (blobs.empty()) return;
  mixture.blobs = std::move(blobs);
  mixture.normalise();
}

Indices connected_groups(const Mixture& mixture, const Points& points) {
  // Heavy tails would reach across real gaps.
  const Matrix shares = Mixture{mixture.blobs, nearly_normal}.at(points).shares;
  const Vector masses = shares.colwise().sum();
  Indices group_of(mixture.blobs.size());
  std::ranges::iota(group_of, 0);
  const auto group = [&](Index blob) { return group_of[static_cast<std::size_t>(blob)]; };
  for (Index a = 0; a < shares.cols(); ++a) {
    for (Index b = 0; b < a; ++b) {
      // A blob with almost no points of its own must not bridge two that have many.
      const double shared = shares.col(a).dot(shares.col(b));
      if (shared > std::max(3.0, least_overlap * std::sqrt(masses[a] * masses[b]))) {
        std::ranges::replace(group_of, group(a), group(b));
      }
    }
  }
  Indices groups = largest_of_rows(shares);
  for (Index& blob : groups) blob = group(blob);
  return groups;
}

}  // namespace inlier::sampling
