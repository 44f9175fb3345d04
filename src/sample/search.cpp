#include "sample/search.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "sample/accelerator.hpp"
#include "sample/climb.hpp"
#include "sample/curvature.hpp"

namespace inlier::sampling {
namespace {

constexpr std::size_t starts_per_batch = 8;
// While no start is found: at least this many batches, and more while they are cheap.
constexpr int batches_to_find_a_start = 20;
constexpr double cheap_nanoseconds = 2e7;
constexpr int most_rounds = 25;
constexpr int confirming_starts = 3;
constexpr std::size_t starts_per_mode = 6;
constexpr std::size_t pool_size = 128;
constexpr int most_scans = 6;
constexpr double scan_nanoseconds = 1e9;
constexpr double far_from_best = 8;
constexpr double held_scale = 1e-6;
// Peaks this far below the best are not worth measuring well.
constexpr double hopeless_drop = 50;

struct Start {
  Vector position;
  double log_density = 0;
  std::optional<Eigen::Index> held;
  Matrix axes;
  std::optional<double> reached;  ///< If an accelerator has climbed from it to `position`.
};

// The spread of the middle half of the candidates: a first guess at each coordinate's scale.
Vector spread(const Matrix& candidates) {
  Vector scales(candidates.rows());
  std::vector<double> row;
  for (Eigen::Index i = 0; i < candidates.rows(); ++i) {
    row.assign(candidates.row(i).begin(), candidates.row(i).end());
    std::ranges::sort(row);
    const double range = row[3 * row.size() / 4] - row[row.size() / 4];
    scales[i] = range > 0 && std::isfinite(range) ? range / 2 : 1;
  }
  return scales;
}

// Gives up to three of the first `choices` coordinates values near those of other candidates.
void vary(Vector& position, const Matrix& pool, std::size_t choices, Random& random) {
  for (std::uint64_t changes = 1 + random() % 3; changes > 0; --changes) {
    const auto i = static_cast<Eigen::Index>(random() % choices);
    const auto pick = [&] { return pool(i, static_cast<Eigen::Index>(random() % pool_size)); };
    const double from = pick();
    const double towards = pick();
    position[i] = from + 0.2 * (random.uniform() - 0.5) * (towards - from);
  }
}

std::optional<std::size_t> known_as(std::span<const Mode> modes, const Vector& position,
                                    double log_density) {
  for (std::size_t i = 0; i < modes.size(); ++i) {
    const double gain = log_density - modes[i].log_density;
    if (gain < 0.1 && gain > -1 && modes[i].distance(position) < 1) return i;
  }
  return std::nullopt;
}

// Away from a true peak a width may be unbounded, so none counts for more than the priors allow.
double log_volume(const Mode& mode, const Stretch& prior_scales) {
  const Stretch& root = mode.whitening.root;
  if (mode.settled) return root.log_volume();
  const Stretch widths{
      root.dense.rowwise().stableNorm().cwiseMin(prior_scales.dense.diagonal()).asDiagonal(),
      root.diagonal.cwiseMin(prior_scales.diagonal)};
  return std::min(root.log_volume(), widths.log_volume());
}

// Alternates climbing with measuring the curvature, each climb in the units that the last measured.
// That reaches peaks whose widths differ by more than the range of a double's digits.
Mode ascend(Probe& probe, Whitening whitening, std::span<const Mode> known, Random random) {
  const double best =
      known.empty() ? -std::numeric_limits<double>::infinity() : known.front().log_density;
  Mode mode;
  mode.log_density = climb(probe, whitening, 1, 30, 0.05);
  double reach = 1e-4;
  double gain = 0;
  for (int round = 0; round < most_rounds && !known_as(known, whitening.centre, mode.log_density);
       ++round) {
    const Curvature curvature = refine_by_curvature(probe, whitening, reach, random);
    const bool steady = round > 0 && curvature.change < 0.7;
    if (steady && (curvature.slope < 0.1 || gain < 1e-3)) {
      mode.settled = curvature.concave && std::min(curvature.slope, curvature.smoothed_slope) < 1;
      break;
    }
    if (curvature.slope < 1 && mode.log_density < best - hopeless_drop) break;
    const double height = climb(probe, whitening, std::max(1.0, curvature.slope), 50, 0.01);
    gain = height - mode.log_density;
    mode.log_density = height;
    // Probing a third of a standard deviation smooths over kinks, but after a real climb the units
    // may be far too large, and it would straddle the peak. Far away, a short reach is lost in
    // rounding.
    reach = gain > 1 ? std::max(1e-3, 1e-6 * std::sqrt(gain)) : 0.3;
  }
  // The probes may have straddled a narrow peak that stands on a plateau. Only a dense whitening is
  // exact enough to show that.
  const bool doubtful = !mode.settled || whitening.root.diagonal.size() == 0;
  if (doubtful && !known_as(known, whitening.centre, mode.log_density)) {
    shrink_to_fit(probe, whitening);
  }
  mode.whitening = std::move(whitening);
  return mode;
}

class Search {
 public:
  Search(const Target& target, const SearchSettings& settings, const Workers& workers)
      : target_(target),
        shape_(target.shape()),
        settings_(settings),
        workers_(workers),
        screen_(target) {}

  SearchResult run(const std::function<Matrix(std::size_t)>& candidates) && {
    for (int batch = 0; !done(batch); ++batch) {
      const Matrix drawn = candidates(starts_per_batch * candidates_per_start);
      if (batch == 0) begin(drawn);
      if (done(batch)) break;
      const std::vector<Start> starts = starts_among(drawn);
      // The first start goes alone, so that the others can stop as soon as they reach its peak.
      for (std::span<const Start> left = starts; !left.empty() && !done(batch);) {
        const auto wanted =
            static_cast<std::size_t>(std::max(settings_.fewest_starts - result_.starts, 2));
        const std::size_t count = result_.modes.empty() ? 1 : std::min(left.size(), wanted);
        ascend_all(left.first(count));
        left = left.subspan(count);
      }
    }
    if (!result_.modes.empty()) {
      improve(settings_.scan_per_mode > 0 ? candidates(pool_size) : Matrix());
    }
    result_.evaluations += screen_.evaluations();
    return std::move(result_);
  }

  SearchResult go_on(SearchResult earlier, const Matrix& points) && {
    result_ = std::move(earlier);
    result_.evaluations = 0;
    std::vector<Start> starts;
    for (const auto& point : points.colwise()) {
      starts.push_back({.position = point, .axes = result_.modes.front().whitening.root.dense});
    }
    ascend_all(starts);
    return std::move(result_);
  }

 private:
  void begin(const Matrix& drawn) {
    result_.scales = Stretch::from_scales(spread(drawn), shape_.dense_size);
    const std::vector<Start> starts = best_of_each(settings_.first_starts);
    if (starts.empty()) return;
    ascend_all(std::span(starts).first(1));
    ascend_all(std::span(starts).subspan(1));
  }

  std::vector<Start> starts_among(const Matrix& drawn) {
    std::vector<Start> starts;
    if (Accelerator* accelerator = target_.accelerator()) {
      for (Accelerator::Ascent& ascent :
           accelerator->climb(drawn, candidates_per_start, result_.scales.widths())) {
        result_.evaluations += ascent.evaluations;
        offer({.position = std::move(ascent.end),
               .log_density = ascent.at_start,
               .reached = ascent.at_end},
              starts);
      }
      return starts;
    }
    for (Eigen::Index first = 0; first < drawn.cols() && (starts.empty() || !spent());
         first += candidates_per_start) {
      offer(highest(drawn.middleCols(first, candidates_per_start)), starts);
    }
    return starts;
  }

  std::vector<Start> best_of_each(const std::vector<Proposal>& proposals) {
    std::vector<Start> starts;
    for (const Proposal& proposal : proposals) {
      const Start best = highest(proposal.candidates);
      if (std::isfinite(best.log_density)) {
        starts.push_back({best.position, best.log_density, proposal.held, proposal.axes});
      }
    }
    return starts;
  }

  [[nodiscard]] bool done(int batch) const {
    const bool tried_long =
        batch >= batches_to_find_a_start + result_.starts &&
        (static_cast<double>(screen_.evaluations()) * shape_.nanoseconds > cheap_nanoseconds ||
         spent());
    if (result_.modes.empty()) return tried_long;
    const auto enough = std::clamp(
        settings_.more_with_modes ? static_cast<int>(starts_per_mode * result_.modes.size()) : 0,
        settings_.fewest_starts, std::max(settings_.fewest_starts, 32));
    const bool confirmed = result_.starts >= enough && result_.confirmations() >= confirming_starts;
    return confirmed || result_.starts >= 4 * settings_.fewest_starts || tried_long || spent();
  }

  [[nodiscard]] bool spent() const {
    return result_.evaluations + screen_.evaluations() >= settings_.most_evaluations;
  }

  [[nodiscard]] std::ptrdiff_t heavy_modes() const {
    return std::ranges::count_if(result_.modes, [&](const Mode& mode) {
      return mode.settled && mode.log_mass > result_.modes.front().log_mass - 4;
    });
  }

  void improve(const Matrix& pool) {
    Random random(settings_.seed, Purpose::scan);
    for (int round = 0; round < most_scans && !spent(); ++round) {
      const Mode best = result_.modes.front();
      std::vector<Start> starts = scan(best, pool, random);
      if (settings_.propose) {
        std::ranges::move(best_of_each(settings_.propose(best, round)), std::back_inserter(starts));
      }
      const auto heavy_before = heavy_modes();
      ascend_all(starts);
      if (result_.modes.front().log_density < best.log_density + 0.5 &&
          heavy_modes() <= heavy_before) {
        break;
      }
    }
  }

  // A narrow peak is seldom hit by a start with every coordinate at random. So the best point keeps
  // most of its coordinates while a few range widely.
  std::vector<Start> scan(const Mode& best, const Matrix& pool, Random& random) {
    const auto affordable = static_cast<std::size_t>(scan_nanoseconds / shape_.nanoseconds);
    const std::size_t count =
        std::min(settings_.scan_per_mode * result_.modes.size(), std::max(affordable, pool_size));
    std::vector<Start> starts;
    Vector position;
    for (std::size_t tried = 0; tried < count && !spent() && shape_.dense_size > 0; ++tried) {
      position = best.whitening.centre;
      vary(position, pool, shape_.dense_size, random);
      const double log_density = screen_.at(position);
      const bool high = starts.size() < starts_per_batch || log_density > starts.back().log_density;
      const auto far = [&](const Mode& mode) {
        return mode.log_density < log_density - 1 || mode.distance(position) > far_from_best;
      };
      if (high && std::ranges::all_of(result_.modes, far)) offer({position, log_density}, starts);
    }
    return starts;
  }

  // Keeps the highest starts, highest first.
  static void offer(Start start, std::vector<Start>& starts) {
    const auto place =
        std::ranges::upper_bound(starts, start.log_density, std::greater(), &Start::log_density);
    if (std::isfinite(start.log_density)) starts.insert(place, std::move(start));
    if (starts.size() > starts_per_batch) starts.pop_back();
  }

  // Candidates compete only within their group, or one kind would crowd out the rest.
  Start highest(const Matrix& group) {
    Start best{{}, -std::numeric_limits<double>::infinity()};
    Vector position;
    for (const auto& candidate : group.colwise()) {
      position = candidate;
      const double log_density = screen_.at(position);
      if (log_density > best.log_density) best = {position, log_density};
    }
    return best;
  }

  void ascend_all(std::span<const Start> starts) {
    std::vector<Mode> found(starts.size());
    std::vector<std::uint64_t> evaluations(starts.size());
    workers_.for_each(starts.size(), 100 * shape_.nanoseconds, [&](std::size_t i) {
      if (const std::optional<double> reached = starts[i].reached;
          reached && known_as(result_.modes, starts[i].position, *reached)) {
        found[i] = {.whitening = {starts[i].position}, .log_density = *reached};
        return;
      }
      Probe probe(target_);
      const Random random(settings_.seed, Purpose::search,
                          static_cast<std::uint64_t>(result_.starts) + i);
      Whitening from{starts[i].position, result_.scales};
      if (const auto held = starts[i].held; held && *held < result_.scales.dense.rows()) {
        from.root.dense(*held, *held) *= held_scale;
      }
      for (Eigen::Index j = 0; j < starts[i].axes.cols(); ++j) {
        if (!starts[i].axes.col(j).isZero(0)) from.root.dense.col(j) = starts[i].axes.col(j);
      }
      found[i] = ascend(probe, std::move(from), result_.modes, random);
      evaluations[i] = probe.evaluations();
      if (settings_.on_start_done) settings_.on_start_done();
    });
    result_.starts += static_cast<int>(starts.size());
    result_.evaluations +=
        std::accumulate(evaluations.begin(), evaluations.end(), std::uint64_t{0});
    for (Mode& mode : found) {
      if (const auto same = known_as(result_.modes, mode.whitening.centre, mode.log_density)) {
        ++result_.modes[*same].starts;
        continue;
      }
      mode.inverse = mode.whitening.root.inverse();
      mode.log_mass = mode.log_density + log_volume(mode, result_.scales);
      result_.modes.push_back(std::move(mode));
    }
    rank();
  }

  // True peaks come first, by mass. Any other point leads only if it is both the highest and the
  // heaviest: a peak at a wall is, while a plateau is not high, and a spike is not heavy. Spikes
  // arise wherever a scale can shrink onto a few rows or onto the members of a hierarchy.
  void rank() {
    std::vector<Mode>& modes = result_.modes;
    std::ranges::stable_sort(modes, std::greater(), [](const Mode& mode) {
      return std::pair(mode.settled, mode.log_mass);
    });
    const auto leads = [&](const Mode& mode) {
      return !mode.settled && mode.log_density > modes.front().log_density + 1 &&
             mode.log_mass > modes.front().log_mass;
    };
    if (const auto leader = std::ranges::find_if(modes, leads); leader != modes.end()) {
      std::rotate(modes.begin(), leader, leader + 1);
    }
  }

  const Target& target_;
  Target::Shape shape_;
  const SearchSettings& settings_;
  const Workers& workers_;
  Probe screen_;
  SearchResult result_;
};

}  // namespace

int SearchResult::confirmations() const {
  int count = 0;
  for (const Mode& mode : modes) {
    if (std::abs(mode.log_density - modes.front().log_density) < 0.5) count += mode.starts;
  }
  return count;
}

SearchResult search(const Target& target, const std::function<Matrix(std::size_t)>& candidates,
                    const SearchSettings& settings, const Workers& workers) {
  return Search(target, settings, workers).run(candidates);
}

SearchResult search_above(const Target& target, SearchResult earlier, const Matrix& points,
                          std::uint64_t seed, const Workers& workers) {
  const SearchSettings settings{.seed = seed};
  return Search(target, settings, workers).go_on(std::move(earlier), points);
}

}  // namespace inlier::sampling
