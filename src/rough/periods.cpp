#include "rough/periods.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rough/periodogram.hpp"

namespace inlier::rough {
namespace {

constexpr double fewest_cycles = 0.5;
constexpr double most_uneven_cycles = 50'000;
constexpr std::size_t peaks_wanted = 24;
constexpr double uneven_errors = 2;
constexpr std::size_t values_in_range = 256;
// Every row is used up to this many cycles times rows. Beyond, a strong signal shows in a few.
constexpr double affordable_row_cycles = 2e6;
constexpr std::size_t rows_at_high_frequency = 96;

// Evenly spaced rows cannot tell a frequency above Nyquist's from one below. Uneven ones can, but
// the fewer they are, the sooner some frequency fits them by chance.
double most_cycles_of(const Array& angles) {
  const Array between = gaps(angles);
  const double usual = median(between);
  const double steps = between.sum() / usual;
  const Array multiples = between / usual;
  if (((multiples - multiples.round().max(1)).abs() < 0.02).cast<double>().mean() > 0.8) {
    return steps / 2;
  }
  const auto rows = static_cast<double>(between.size());
  const double most = std::max(std::min(10 * rows * rows, most_uneven_cycles), rows);
  const double step = rounding_step(angles);
  return step > 0 ? std::min(most, between.sum() / step / 2) : most;
}

}  // namespace

std::vector<Frequency> frequencies_of(const Curves& curves) {
  std::vector<Frequency> found;
  for (const model::Oscillation& oscillation : curves.oscillations) {
    const auto part = std::ranges::find(curves.parts, oscillation.observation,
                                        [](const auto& one) { return one.observation->plate; });
    for (const std::size_t unknown : oscillation.frequencies) {
      const std::optional<Index> slot = curves.slot_of(unknown);
      if (!slot || std::ranges::contains(found, *slot, &Frequency::slot)) continue;
      const auto angles = [&](double value) {
        std::vector<double> parameters(curves.problem.dimension(), 1);
        parameters[curves.slot(*slot).first] = value;
        return values_at(curves.problem, oscillation.argument,
                         {part->rows.size(), 0, part->rows.data()}, parameters);
      };
      const auto range = [](const Array& values) { return values.maxCoeff() - values.minCoeff(); };
      // Its own share of the argument: twice and four times the value tell the power.
      const Array once = angles(2) - angles(1);
      const double power =
          std::round(2 * std::log2(range(angles(4) - angles(2)) / range(once))) / 2;
      if (!once.allFinite() || !std::isnormal(power)) continue;
      found.push_back({*slot, static_cast<std::size_t>(part - curves.parts.begin()),
                       oscillation.argument, power,
                       range(once) / std::abs(std::exp2(power) - 1) / (2 * std::numbers::pi),
                       most_cycles_of(once)});
    }
  }
  return found;
}

std::vector<double> likely_values(const Frequency& frequency, const Sample& sample,
                                  const Solution& solution, const Workers& workers) {
  const Curves& curves = *sample.curves;
  const Slot& slot = curves.slot(frequency.slot);
  double fewest = fewest_cycles;
  double most = frequency.most_cycles;
  const bool bounded = slot.low > 0 && std::isfinite(slot.high);
  if (bounded) {
    std::tie(fewest, most) =
        std::minmax({frequency.cycles_at(slot.low), frequency.cycles_at(slot.high)});
    if (most - fewest < 3) return {};
  }
  Vector position = solution.position;
  position[frequency.slot] = frequency.idle_value(fewest, most);
  const Solution rest = Descent(sample, workers).project(position, solution.weights);
  if (!rest.found()) return {};
  const Sample::Segment& segment = sample.segments[frequency.part];
  Array signal = segment.of(rest.residuals) / segment.of(sample.shape).square();

  std::vector<double> found;
  sampling::Random random(0, sampling::Purpose::rough_rows);
  const auto search = [&](double from, double to, std::size_t most_rows) {
    if (!(to > from)) return;
    Sweep sweep{frequency.argument,
                slot.first,
                curves.parameters(position),
                {},
                sample.rows_of(frequency.part),
                [&](std::size_t i) { return signal[static_cast<Index>(i)]; },
                peaks_wanted,
                most_rows};
    for (std::size_t i = 0; i <= values_in_range; ++i) {
      const double share = static_cast<double>(i) / values_in_range;
      sweep.values.push_back(frequency.value_for(from * std::pow(to / from, share)));
    }
    for (const double peak : periodogram(curves.problem, std::move(sweep), random, workers).peaks) {
      if (!std::ranges::contains(found, peak)) found.push_back(peak);
    }
  };
  const auto rows = static_cast<std::size_t>(segment.count);
  const double split =
      bounded || rows < 2 * rows_at_high_frequency
          ? most
          : std::min(most, fewest + affordable_row_cycles / static_cast<double>(rows));
  search(fewest, split, rows);
  search(split, most, rows_at_high_frequency);
  // Where the curve misses by more than the errors, the few best rows would drown out the rest.
  const Array shape = segment.of(sample.shape);
  if (split == most && shape.maxCoeff() > uneven_errors * shape.minCoeff()) {
    signal = segment.of(rest.residuals);
    search(fewest, most, rows);
  }
  std::erase_if(found, [&](double value) { return value <= slot.low || value >= slot.high; });
  return found;
}

}  // namespace inlier::rough
