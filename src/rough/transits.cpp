#include "rough/transits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "graph/slopes.hpp"
#include "graph/substitution.hpp"
#include "rough/boxes.hpp"
#include "simd/sort.hpp"

namespace inlier::rough {
namespace {

constexpr double most_transits = 500;
constexpr double fewest_rows_per_orbit = 20;
constexpr Index trend_blocks = 25;
constexpr Index rows_in_best_dip = 300;
constexpr Index rows_in_other_dips = 60;

// A median of three takes out lone outliers, and leaves a dip as it is.
Array without_lone_rows(const Array& values) {
  Array kept = values;
  for (Index i = 0; i < values.size(); ++i) {
    kept[i] = median(values.segment(std::clamp<Index>(i - 1, 0, values.size() - 3), 3));
  }
  return kept;
}

/// One part's rows in the order of one transit's times.
class LightCurve {
 public:
  LightCurve(const Curves& curves, const Curves::Part& part, const std::vector<std::uint32_t>& all,
             const model::ShapeUse& use)
      : curves_(curves), use_(use) {
    const model::Problem& problem = curves.problem;
    const Array unsorted = values_at(problem, use["t"], {all.size(), 0, all.data()});
    if (!unsorted.allFinite() || unsorted.minCoeff() == unsorted.maxCoeff()) return;
    for (const std::uint32_t i : simd::ascending_order(sampling::as_span(unsorted)))
      rows.push_back(all[i]);
    const simd::Rows sorted{rows.size(), 0, rows.data()};
    times = values_at(problem, use["t"], sorted);
    graph::Substitution without;
    for (const model::ShapeUse& other : problem.definition.shapes) {
      if (other.name == use.name) without.replace(other.value, other.value.constant(1));
    }
    has_trend_ = !part.observation->processes.empty() || without(part.curve).varies(graph::by_row);
    // In magnitudes, a transit is a rise.
    const std::vector<double> ones(problem.dimension(), 1);
    const double rise =
        values_at(problem, without(slope(part.curve, use.value)), sorted.part(0, 1), ones)[0];
    flux_ = without_lone_rows((rise < 0 ? -1 : 1) *
                              values_at(problem, part.observation->observed, sorted));
    level_ = rise < 0 ? 1 : median(flux_);
  }

  /// Leaves out the rows that are `taken` by another planet.
  [[nodiscard]] std::vector<Box> boxes(const std::set<std::uint32_t>& taken,
                                       const Workers& workers) const {
    const double span = times[times.size() - 1] - times[0];
    auto [shortest, longest] = range_of("period");
    if (shortest <= 0)
      shortest = std::max(span / most_transits, fewest_rows_per_orbit * median(gaps(times)));
    shortest = std::min(shortest, longest);
    longest = std::max(shortest, std::min(longest, 1.2 * span));
    Array flux = flux_ - median(flux_);
    const auto search = [&] {
      for (Index i = 0; i < flux.size(); ++i) {
        if (taken.contains(rows[static_cast<std::size_t>(i)])) flux[i] = 0;
      }
      return find_boxes(times, flux, shortest, longest, workers);
    };
    std::vector<Box> found = search();
    if (!has_trend_ || flux.size() < 10 * trend_blocks) return found;
    for (Index block = 0; block < trend_blocks; ++block) {
      const Index first = block * flux.size() / trend_blocks;
      auto part = flux.segment(first, (block + 1) * flux.size() / trend_blocks - first);
      part -= median(part);
    }
    found.insert_range(found.begin(), search());
    return found;
  }

  [[nodiscard]] std::vector<std::pair<Index, double>> start_at(const Box& box) const {
    const auto [first, last] = range_of("t0");
    const double middle =
        std::clamp(std::isfinite(last - first) ? (first + last) / 2 : median(times), first, last);
    const double depth = level_ > box.depth ? box.depth / level_ : box.depth;
    std::vector<std::pair<Index, double>> start;
    for (const auto& [name, value] : std::initializer_list<std::pair<std::string, double>>{
             {"period", box.period},
             {"t0", box.middle + box.period * std::round((middle - box.middle) / box.period)},
             {"radius", std::sqrt(depth)},
             {"duration", 1.1 * box.width},
             {"a", 0.9 * box.period / (std::numbers::pi * box.width)},
             {"b", 0.4},
             {"inclination", std::acos(std::min(1.0, 1.4 * box.width / box.period))},
             {"u1", 0.3},
             {"u2", 0.2},
             {"q1", 0.3},
             {"q2", 0.3},
             {"e", 0.05}}) {
      const auto [low, high] = range_of(name);
      for (Index i = 0; i < curves_.size(); ++i) {
        if (curves_.unknown(i).leaf != use_[name]) continue;
        const double room = std::isfinite(high - low) ? 1e-3 * (high - low) : 0;
        start.emplace_back(i, std::max(low + room, std::min(value, high - room)));
      }
    }
    return start;
  }

  /// Within this many of its widths of the middle of a dip.
  [[nodiscard]] std::vector<std::uint32_t> rows_near(const Box& box, double widths) const {
    std::vector<std::uint32_t> near;
    for (Index i = 0; i < times.size(); ++i) {
      if (std::abs(std::remainder(times[i] - box.middle, box.period)) < widths * box.width) {
        near.push_back(rows[static_cast<std::size_t>(i)]);
      }
    }
    return near;
  }

  std::vector<std::uint32_t> rows;  ///< Empty if the times are of no use.
  Array times;

 private:
  // The values that an argument's prior leaves it.
  [[nodiscard]] std::pair<double, double> range_of(const std::string& name) const {
    const Expr argument = use_[name];
    if (const std::optional<double> fixed = argument ? argument.number() : std::nullopt)
      return {*fixed, *fixed};
    for (Index i = 0; i < curves_.size(); ++i) {
      const Slot& slot = curves_.slot(i);
      if (curves_.unknown(i).leaf != argument) continue;
      return {std::max(slot.low, slot.prior_mean - 4 * slot.prior_sd),
              std::min(slot.high, slot.prior_mean + 4 * slot.prior_sd)};
    }
    return {-infinity, infinity};
  }

  const Curves& curves_;
  const model::ShapeUse& use_;
  Array flux_;
  double level_ = 1;
  bool has_trend_ = false;
};

}  // namespace

Transits::Transits(const Curves& curves, const RowChoice& rows, const Workers& workers)
    : rows_(rows.size()) {
  std::vector<std::set<std::uint32_t>> taken(rows.size());
  std::vector<std::pair<Expr, Expr>> orbits;
  for (const model::ShapeUse& use : curves.problem.definition.shapes) {
    if (use.name != "transit" || !use.sketch || use["t"].variation() != graph::by_row) continue;
    const auto part = std::ranges::find_if(
        curves.parts, [&](const Curves::Part& one) { return reads(one.curve, use.value); });
    const auto index = static_cast<std::size_t>(part - curves.parts.begin());
    if (part == curves.parts.end() || rows[index].size() < 3) continue;
    const LightCurve light(curves, *part, rows[index], use);
    // One planet may be seen in several tables, or at several moments of an exposure.
    const bool is_known = std::ranges::contains(orbits, std::pair(use["period"], use["t0"]));
    if (light.rows.empty() || is_known) continue;
    orbits.emplace_back(use["period"], use["t0"]);
    const std::vector<Box> boxes = light.boxes(taken[index], workers);
    if (boxes.empty()) continue;
    taken[index].insert_range(light.rows_near(boxes.front(), 0.75));
    std::vector<Start>& own = starts_.emplace_back();
    for (const Box& box : boxes) {
      const std::vector<std::uint32_t> near = light.rows_near(box, 1);
      const Index wanted = own.empty() ? rows_in_best_dip : rows_in_other_dips;
      for (Index i = 0; i < wanted && !near.empty(); ++i) {
        rows_[index].insert(near[static_cast<std::size_t>(i * std::ssize(near) / wanted)]);
      }
      own.push_back(light.start_at(box));
    }
  }
}

void Transits::place(std::size_t number, Vector& position) const {
  for (const std::vector<Start>& own : starts_) {
    // Every other start takes the best.
    for (const auto& [slot, value] : own[number % 2 == 0 ? 0 : (1 + number / 2) % own.size()]) {
      position[slot] = value;
    }
  }
}

RowChoice Transits::with_dips(const RowChoice& all, RowChoice chosen) const {
  for (std::size_t part = 0; part < all.size(); ++part) {
    if (rows_[part].empty()) continue;
    std::set<std::uint32_t> wanted = rows_[part];
    wanted.insert_range(chosen[part]);
    chosen[part] = all[part];
    std::erase_if(chosen[part], [&](std::uint32_t row) { return !wanted.contains(row); });
  }
  return chosen;
}

}  // namespace inlier::rough
