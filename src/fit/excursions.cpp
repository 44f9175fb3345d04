#include "fit/excursions.hpp"

#include <algorithm>

namespace inlier::fitting {
namespace {

using sampling::Matrix;

constexpr Eigen::Index most_coordinates = 40;
constexpr double least_log_odds = -5;

std::ptrdiff_t weighty(const sampling::SearchResult& found, double best_log_mass) {
  return std::ranges::count_if(found.modes, [&](const sampling::Mode& mode) {
    return mode.settled && mode.log_mass > best_log_mass + least_log_odds;
  });
}

}  // namespace

Excursions::Excursions(std::size_t dimension) {
  const auto size = static_cast<Eigen::Index>(dimension);
  if (size <= most_coordinates) furthest_.resize(size, 2 * size);
}

void Excursions::observe(std::span<const double> positions) {
  const Eigen::Index size = furthest_.rows();
  if (size == 0) return;
  for (const auto& draw :
       Matrix::Map(positions.data(), size, std::ssize(positions) / size).colwise()) {
    for (Eigen::Index i = 0; i < size; ++i) {
      if (empty_ || draw[i] < furthest_(i, 2 * i)) furthest_.col(2 * i) = draw;
      if (empty_ || draw[i] > furthest_(i, 2 * i + 1)) furthest_.col(2 * i + 1) = draw;
    }
    empty_ = false;
  }
}

std::optional<sampling::SearchResult> Excursions::more_peaks(
    Job& job, const sampling::Target& posterior, const sampling::SearchResult& known) const {
  if (empty_ || posterior.shape().is_swept()) return std::nullopt;
  sampling::SearchResult found =
      search_above(posterior, known, furthest_, job.options.seed, job.workers);
  job.evaluations += found.evaluations;
  const double best = known.modes.front().log_mass;
  if (weighty(found, best) <= weighty(known, best)) return std::nullopt;
  return found;
}

}  // namespace inlier::fitting
