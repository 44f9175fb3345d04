#include "figure/axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "figure/lettering.hpp"

namespace inlier::figure {
namespace {

constexpr double largest = 1e300;
constexpr double short_axis = 200;

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

Range drawable(Range range, bool log) {
  if (range.empty()) return {log ? 0.1 : 0, 1};
  range = {std::clamp(range.low, log ? 1 / largest : -largest, largest),
           std::clamp(range.high, log ? 1 / largest : -largest, largest)};
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (size < 1 / largest) return {-1, 1};
  const double more = range.span() == 0 ? 0.1 * size : std::max(1e-13 * size - range.span(), 0.0);
  return {range.low - more, range.high + more};
}

/// Labels show (value − offset)/10^exponent.
struct Notation {
  Notation() = default;
  // Labels that would be long lose first the digits that never change, as in a Julian date, and
  // then their zeros.
  Notation(Range range, bool tight) {
    const int finest = exponent_of(range.span() / 4);
    const int room = tight && range.low < 0 ? 4 : 5;
    const auto leading = [&] {
      return exponent_of(std::max(std::abs(range.low - offset), std::abs(range.high - offset)));
    };
    const auto too_long = [&] { return std::max(leading(), 0) - std::min(finest, 0) + 1 > room; };
    const bool written_out = leading() >= -2 && leading() < 10;
    const bool steady = std::max(-range.low, range.high) > (tight ? 20 : 100) * range.span();
    if (steady && (written_out ? too_long() : leading() - finest + 1 > room - (tight ? 1 : 0))) {
      place = exponent_of(range.span()) + 1;
      const double unit = std::pow(10.0, place);
      // A round number near the start of the range will do; on a short axis, one anywhere in it.
      const double reach = (tight ? 1 : 0.15) * range.span();
      offset = std::trunc((range.low > 0 ? range.low + reach : range.high - reach) / unit) * unit;
    }
    if (too_long() || (tight && leading() < -2)) exponent = leading();
  }

  [[nodiscard]] Text label(double shifted, double step) const {
    const int decimals = std::max(exponent - exponent_of(step), 0);
    return plain(
        with_minus(fmt::format("{:.{}f}", shifted / std::pow(10.0, exponent) + 0.0, decimals)));
  }
  [[nodiscard]] Text suffix() const {
    const int first = exponent_of(std::abs(offset));
    const std::string number = fmt::format("{:.{}g}", std::abs(offset),
                                           std::max(first - place + 1, first < 15 ? first + 1 : 1));
    return plain((offset > 0 ? " − " : " + ") + number);
  }

  double offset = 0;
  int place = 0;  ///< Of the offset's last digit.
  int exponent = 0;
};

class AxisMaker {
 public:
  AxisMaker(const AxisPlan& plan, double length, bool upright)
      : plan_(plan),
        range_(drawable(plan.range, plan.log)),
        length_(length),
        upright_(upright),
        axis_{plan.flipped ? range_.high : range_.low, plan.flipped ? range_.low : range_.high,
              plan.log} {}

  Axis finish() && {
    if (plan_.log && range_.high > 8 * range_.low) {
      add_log_ticks();
    } else {
      add_linear_ticks();
    }
    add_title();
    return std::move(axis_);
  }

 private:
  struct Labelled {
    std::size_t count = 0;
    bool crowded = false;
  };

  // Takes the label from each tick where it would hang over an end or touch the one before.
  Labelled thin_labels(std::vector<Tick>& ticks) const {
    const double gap = length_ < short_axis ? 8 : 18;
    Labelled kept;
    double taken = -HUGE_VAL;
    for (Tick& tick : ticks) {
      if (tick.label.empty()) continue;
      const double half = (upright_ ? tick_size : width_of(tick.label, tick_size)) / 2;
      const double fraction = axis_.fraction(tick.value);
      const double at = length_ * (plan_.flipped ? 1 - fraction : fraction);
      const double spare = upright_ ? half : overhang;
      const bool hangs = at - half < -spare - 1e-6 || at + half > length_ + spare + 1e-6;
      const bool touches = at - half < taken + gap;
      kept.crowded = kept.crowded || (touches && !hangs);
      if (hangs || touches) {
        tick.label.clear();
      } else {
        taken = at + half;
        ++kept.count;
      }
    }
    return kept;
  }

  [[nodiscard]] std::vector<Tick> multiples_of(double step) const {
    std::vector<Tick> ticks;
    const auto first = std::lround(std::ceil((range_.low - notation_.offset) / step - 1e-9));
    const auto last = std::lround(std::floor((range_.high - notation_.offset) / step + 1e-9));
    for (auto i = first; i <= last; ++i) {
      const double shifted = static_cast<double>(i) * step;
      ticks.push_back({notation_.offset + shifted, notation_.label(shifted, step)});
    }
    return ticks;
  }

  // From coarse to fine, for as long as the labels have room or are fewer than two.
  void add_linear_ticks() {
    notation_ = Notation(range_, plan_.tight);
    const double closest = upright_ ? 30 : std::min(55.0, length_ / 4.5);
    std::size_t best = 0;
    for (int exponent = exponent_of(range_.span()), last = exponent - 2; exponent >= last;
         --exponent) {
      for (const double digit : {5, 2, 1}) {
        const double step = digit * std::pow(10.0, exponent);
        if (plan_.whole && step < 1 && best > 0) return;
        std::vector<Tick> ticks = multiples_of(step);
        const auto [count, crowded] = thin_labels(ticks);
        if (best >= 2 && (crowded || step / range_.span() * length_ < closest)) return;
        if (count <= best) continue;
        best = count;
        axis_.ticks = std::move(ticks);
      }
    }
  }

  void add_log_ticks() {
    const int first = exponent_of(range_.low);
    const int last = exponent_of(range_.high);
    const double decade = length_ / (std::log10(range_.high) - std::log10(range_.low));
    const auto stride = static_cast<int>(std::ceil((upright_ ? 26 : 60) / decade));
    const bool written_out = first >= -3 && last <= 4;
    const bool with_halves = decade > 0.4 * length_;
    for (int exponent = first; exponent <= last; ++exponent) {
      for (int digit = 1; digit <= (decade > 40 ? 9 : 1) && exponent % stride == 0; ++digit) {
        const double value = digit * std::pow(10.0, exponent);
        if (!range_.holds(value)) continue;
        Text label = written_out ? plain(fmt::format("{:g}", value))
                                 : plain(digit == 1 ? "" : fmt::format("{}×", digit)) +
                                       power_of_ten(exponent);
        const bool labelled = digit == 1 || (with_halves && (digit == 2 || digit == 5));
        if (!labelled) label.clear();
        axis_.ticks.push_back({value, label, label.empty()});
      }
    }
    thin_labels(axis_.ticks);
  }

  // The name may be shortened, but never what the ticks' labels depend on.
  void add_title() {
    const double room = plan_.title_room.value_or(length_);
    const bool bracketed = notation_.exponent != 0 && notation_.offset != 0;
    axis_.title = wrapped(plain(bracketed ? "(" : "") + plan_.title, title_size, room,
                          room < short_axis ? 3 : 2);
    const auto append = [&](const Text& piece) {
      if (!axis_.title.empty() && width_of(axis_.title.back() + piece, title_size) <= room + 12) {
        axis_.title.back() = axis_.title.back() + piece;
      } else {
        std::ranges::move(wrapped(piece, title_size, room + 12, 3),
                          std::back_inserter(axis_.title));
      }
    };
    if (notation_.offset != 0) append(notation_.suffix() + plain(bracketed ? ")" : ""));
    if (notation_.exponent != 0) append(plain(" / ") + power_of_ten(notation_.exponent));
  }

  const AxisPlan& plan_;
  Range range_;
  double length_;
  bool upright_;
  Notation notation_;
  Axis axis_;
};

}  // namespace

double Axis::fraction(double value) const {
  if (!log) return (value - from) / (to - from);
  return (std::log(value < 0 ? 0 : value) - std::log(from)) / (std::log(to) - std::log(from));
}

double Axis::value_at(double fraction) const {
  return log ? std::exp(std::lerp(std::log(from), std::log(to), fraction))
             : std::lerp(from, to, fraction);
}

Range range_of(std::span<const double> values) {
  Range range;
  for (const double value : values) range.include(value);
  return range;
}

std::vector<double> steps_over(Range range, std::size_t count, bool log) {
  const Axis axis{range.low, range.high, log};
  std::vector<double> steps;
  for (std::size_t i = 0; i < count; ++i) {
    steps.push_back(axis.value_at(static_cast<double>(i) / static_cast<double>(count - 1)));
  }
  return steps;
}

Panel panel_of(double width, double height, const AxisPlan& x, const AxisPlan& y) {
  return {.width = width,
          .height = height,
          .x = AxisMaker(x, width, /*upright=*/false).finish(),
          .y = AxisMaker(y, height, /*upright=*/true).finish()};
}

void remove_lettering(Axis& axis) {
  axis.title.clear();
  for (Tick& tick : axis.ticks) tick.label.clear();
}

}  // namespace inlier::figure
