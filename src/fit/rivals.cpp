#include "fit/rivals.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/summariser.hpp"
#include "analysis/verdict.hpp"
#include "fit/relabelling.hpp"
#include "support/random.hpp"

namespace inlier::fitting {
namespace {

using analysis::distinct_in_sds;
using sampling::as_span;
using sampling::Matrix;
using sampling::Vector;

constexpr double least_odds = 0.005;
constexpr std::size_t most_rivals = 48;
constexpr Eigen::Index normal_draws = 200;
constexpr double enough_draws = 20;
constexpr double stray_sds = 100;

Mode normal_approximation(const sampling::Whitening& shape, model::VectorFunction& reporter,
                          sampling::Random& random) {
  Matrix positions(shape.centre.size(), normal_draws);
  for (auto position : positions.colwise()) {
    position = shape.centre + shape.root * Vector(Vector::NullaryExpr(shape.centre.size(), [&] {
                                return random.normal();
                              }));
  }
  const Matrix values = Matrix::Map(reporter(as_span(positions)).data(),
                                    static_cast<Eigen::Index>(reporter.size()), normal_draws);
  Mode mode{.means = reporter(as_span(shape.centre))};
  for (const auto& row : values.rowwise()) {
    mode.sds.push_back(analysis::spread(as_span(Vector(row))).sd);
  }
  return mode;
}

// A point where the optimiser merely stalled can look heavy, but only a high one is believed.
double odds_against(const sampling::Mode& best, const sampling::Mode& other) {
  const bool believable = other.settled || other.log_density > best.log_density - 3;
  return believable ? std::exp(other.log_mass - best.log_mass) : 0;
}

bool overlap(const Mode& a, const Mode& b) {
  return analysis::widest_gap(a, b).sds < distinct_in_sds;
}

// A broad peak overlaps every alias of a period, and must not blur them into one.
bool engulfs(const Mode& broad, const Mode& narrow) {
  constexpr double far_wider = 100;
  for (std::size_t i = 0; i < broad.sds.size(); ++i) {
    if (narrow.sds[i] > 0 && broad.sds[i] > far_wider * narrow.sds[i]) return true;
  }
  return false;
}

// Nothing unless they are of a kind, and together not much wider than the heavier.
std::optional<Mode> pooled(const Mode& a, const Mode& b) {
  constexpr double most_widening = 4;
  if (!overlap(a, b) || engulfs(a, b) || engulfs(b, a) || !(a.weight + b.weight > 0))
    return std::nullopt;
  Mode both = a;
  both.weight += b.weight;
  const double share = b.weight / both.weight;
  for (std::size_t i = 0; i < both.means.size(); ++i) {
    const double gap = b.means[i] - a.means[i];
    both.means[i] += share * gap;
    both.sds[i] = std::hypot(std::sqrt(1 - share) * a.sds[i], std::sqrt(share) * b.sds[i],
                             std::sqrt(share * (1 - share)) * gap);
    if (both.sds[i] > most_widening * (share > 0.5 ? b : a).sds[i]) return std::nullopt;
  }
  return both;
}

// False if no two can be pooled.
bool pool_a_pair(std::vector<Mode>& modes) {
  for (auto kept = modes.begin(); kept != modes.end(); ++kept) {
    for (auto other = kept + 1; other != modes.end(); ++other) {
      if (std::optional<Mode> both = pooled(*kept, *other)) {
        *kept = std::move(*both);
        modes.erase(other);
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Rivals::Rivals(const model::Problem& problem, model::Coordinates& coordinates,
               model::VectorFunction& reporter, std::span<const sampling::Mode> modes,
               std::uint64_t seed, const Workers& workers) {
  const auto heavy = [&](const sampling::Mode& mode) {
    return odds_against(modes.front(), mode) >= least_odds;
  };
  if (std::ranges::none_of(modes.subspan(1), heavy)) return;
  Relabelling relabelling(problem, coordinates, workers);
  sampling::Random random(seed, sampling::Purpose::mode_draws);
  for (const sampling::Mode& mode : modes) {
    if (!heavy(mode)) continue;
    if (peaks_.size() > most_rivals) {
      odds_left_out_ += odds_against(modes.front(), mode);
      continue;
    }
    Peak peak{&mode, odds_against(modes.front(), mode),
              normal_approximation(mode.whitening, reporter, random)};
    const auto twin = std::ranges::find_if(peaks_, [&](const Peak& kept) {
      return relabelling.same({kept.mode->whitening.centre, kept.normal},
                              {mode.whitening.centre, peak.normal});
    });
    if (twin == peaks_.end()) {
      peaks_.push_back(std::move(peak));
    } else if (analysis::widest_gap(twin->normal, peak.normal).sds > distinct_in_sds) {
      any_relabelled_ = true;
    }
  }
  if (peaks_.size() == 1) peaks_.clear();
  forget_draws();
}

std::vector<sampling::Offset> Rivals::offsets() const {
  std::vector<sampling::Offset> all;
  for (std::size_t i = 1; i < peaks_.size(); ++i) {
    all.emplace_back(
        (peaks_[i].mode->whitening.centre - peaks_[0].mode->whitening.centre).sparseView());
  }
  return all;
}

void Rivals::observe(std::span<const double> positions, std::span<const double> reported) {
  if (peaks_.empty()) return;
  const Eigen::Index size = peaks_.front().mode->whitening.centre.size();
  const Eigen::Index numbers = peaks_.front().sums.size();
  for (Eigen::Index draw = 0; draw < std::ssize(positions) / size; ++draw) {
    const Vector position = Vector::Map(positions.data() + draw * size, size);
    // Twice the negative logarithm of the peak's normal approximation.
    const auto deviance = [&](const Peak& peak) {
      return std::pow(peak.mode->distance(position), 2) - 2 * peak.mode->log_density;
    };
    Peak& nearest = *std::ranges::min_element(peaks_, {}, deviance);
    const Vector offsets = Vector::Map(reported.data() + draw * numbers, numbers) -
                           Vector::Map(nearest.normal.means.data(), numbers);
    // It is on a peak that is not listed, and would drag this one's mean there.
    if (nearest.mode->distance(position) > stray_sds + std::sqrt(size)) continue;
    ++nearest.draws;
    nearest.sums += offsets;
    nearest.squares += offsets.cwiseAbs2();
  }
}

void Rivals::forget_draws() {
  for (Peak& peak : peaks_) {
    peak.draws = 0;
    peak.sums = peak.squares = Vector::Zero(std::ssize(peak.normal.means));
  }
}

Mode Rivals::Peak::estimate() const {
  Mode result = normal;
  for (Eigen::Index i = 0; draws >= enough_draws && i < sums.size(); ++i) {
    const double shift = sums[i] / draws;
    result.means[static_cast<std::size_t>(i)] += shift;
    result.sds[static_cast<std::size_t>(i)] =
        std::sqrt(std::max(squares[i] / draws - shift * shift, 0.0));
  }
  return result;
}

Rivals::Weighed Rivals::weigh(std::span<const Estimate> estimates) const {
  Weighed result;
  double total = 0;
  for (const Peak& peak : peaks_) {
    // Jumps give any peak that the chains enter often its true weight, even if Laplace's is far
    // off.
    const double expected = peak.odds * std::max(peaks_.front().draws, 1.0);
    const bool reached = peak.draws >= enough_draws || peak.draws > 0.2 * expected;
    Mode mode = peak.estimate();
    mode.weight = reached ? peak.draws : expected;
    const auto same = std::ranges::find_if(result.modes, [&](const Mode& kept) {
      return overlap(kept, mode) && (peak.draws < enough_draws || !engulfs(kept, mode));
    });
    if (same == result.modes.end()) {
      total += mode.weight;
      result.missed += reached ? 0 : mode.weight;
      result.modes.push_back(std::move(mode));
    } else {
      total += peak.draws;
      mode.weight = peak.draws;
      *same =
          pooled(*same, mode).value_or(Mode{same->weight + mode.weight, same->means, same->sds});
    }
  }
  // One that has taken in another is wider, and may now reach a third.
  while (pool_a_pair(result.modes)) {
  }
  if (result.modes.size() < 2) {
    result = {.modes = std::vector<Mode>(1)};
    std::ranges::transform(estimates, std::back_inserter(result.modes.front().means),
                           &Estimate::mean);
    std::ranges::transform(estimates, std::back_inserter(result.modes.front().sds), &Estimate::sd);
    return result;
  }
  const double left_out = odds_left_out_ * peaks_.front().draws;
  for (Mode& mode : result.modes) mode.weight /= total;
  result.missed = (result.missed + left_out) / (total + left_out);
  std::ranges::stable_sort(result.modes, std::greater(), &Mode::weight);
  return result;
}

}  // namespace inlier::fitting
