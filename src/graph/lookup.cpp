#include "graph/lookup.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inlier::graph {

Lookup::Lookup(std::vector<double> x, std::vector<double> y)
    : x_(std::move(x)),
      y_(std::move(y)),
      slopes_(x_.size()),
      buckets_per_unit_(static_cast<double>(x_.size() - 1) / (x_.back() - x_.front())),
      before_(x_.size() + 1) {
  for (std::size_t i = 0; i + 1 < x_.size(); ++i) {
    slopes_[i] = (y_[i + 1] - y_[i]) / (x_[i + 1] - x_[i]);
  }
  for (const double point : x_) ++before_[bucket_of(point) + 1];
  std::partial_sum(before_.begin(), before_.end(), before_.begin());
}

std::size_t Lookup::bucket_of(double at) const {
  const double place = (at - x_.front()) * buckets_per_unit_;
  return place < static_cast<double>(x_.size()) ? static_cast<std::size_t>(place) : x_.size() - 1;
}

std::size_t Lookup::piece_at(double at) const {
  const std::size_t bucket = bucket_of(at);
  const auto after =
      std::upper_bound(x_.begin() + before_[bucket], x_.begin() + before_[bucket + 1], at);
  return static_cast<std::size_t>(after - x_.begin()) - 1;
}

double Lookup::value(double at) const {
  if (std::isnan(at)) return at;
  at = std::clamp(at, x_.front(), x_.back());
  const std::size_t piece = piece_at(at);
  return y_[piece] + slopes_[piece] * (at - x_[piece]);
}

double Lookup::slope(double at) const {
  return at >= x_.front() && at < x_.back() ? slopes_[piece_at(at)] : 0;
}

}  // namespace inlier::graph
