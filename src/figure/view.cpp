#include "figure/view.hpp"

#include <algorithm>
#include <array>

#include "figure/smoothing.hpp"

namespace inlier::figure {
namespace {

// In spans of the core, beyond its ends.
constexpr double reach_of_good = 4;
constexpr std::size_t rows_for_quantiles = 20'000;
constexpr std::size_t few_rows = 5;
constexpr std::size_t few_outliers = 30;

// The median error bar or, for a few rows without any, half of the band of a new point.
double typical_error(const Scene& scene) {
  std::vector<double> lengths = scene.below;
  if (lengths.empty() && !scene.curves.empty() && scene.count < few_rows) {
    const Curve& curve = scene.curves.front();
    std::ranges::transform(curve.new_high, curve.new_low, std::back_inserter(lengths),
                           [](double high, double low) { return (high - low) / 2; });
  }
  lengths = sorted_copy(lengths);
  return lengths.empty() ? 0 : lengths[(lengths.size() - 1) / 2];
}

/// Gathers a range in the axis's own measure, which may be the logarithm.
class Framing {
 public:
  Framing(const Scene& scene, std::span<const double> values, AxisPlan plan)
      : scene_(scene), values_(values), plan_(std::move(plan)) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      flagged_ += scene.has(row) && scene.flagged(row) ? 1 : 0;
    }
  }

  void include(double value) { range_.include(measure(value)); }

  void include_good(std::span<const double> values) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (is_good(row)) include(values[row]);
    }
  }

  // A model with no outliers in it flags nothing, yet its data may still hold a −9999.
  void include_good_but_the_far() {
    std::vector<double> some;
    for (std::size_t row = 0; row < values_.size(); row += 1 + scene_.count / rows_for_quantiles) {
      if (is_good(row)) some.push_back(measure(values_[row]));
    }
    some = sorted_copy(some);
    const std::size_t trimmed = some.size() < few_rows ? 0 : (some.size() + 9) / 10;
    if (!some.empty()) {
      range_.include(some[trimmed]);
      range_.include(some[some.size() - 1 - trimmed]);
    }
    // With one row, or many alike, the core would otherwise be as thin as the sampler's own noise.
    if (!range_.empty() && !plan_.log) {
      const double middle = (range_.low + range_.high) / 2;
      for (const double side : {-1, 1}) range_.include(middle + side * typical_error(scene_));
    }
    if (scene_.counts || range_.span() <= 0) {
      include_good(values_);
    } else {
      include_within(reach_of_good, /*good=*/true);
    }
  }

  // Many outliers fill whatever room they are given, so they get less.
  void include_near_outliers(double reach) {
    include_within(flagged_ > few_outliers ? 0.4 : reach, /*good=*/false);
    if (range_.empty()) std::ranges::for_each(values_, [&](double value) { include(value); });
  }

  // What belongs with the rows, such as their error bars, as far as that costs little.
  void include_ends(std::span<const double> values) {
    for (const double value : values) {
      if (fence_.holds(measure(value))) include(value);
    }
  }

  void include_error_bars() {
    const Range rows = range_;
    fence_ = within(1);
    for (std::size_t row = 0; row < scene_.below.size() && !plan_.log; ++row) {
      if (!rows.holds(values_[row])) continue;
      include_ends(std::array{values_[row] - scene_.below[row], values_[row] + scene_.above[row]});
    }
  }

  [[nodiscard]] AxisPlan finish(double margin) const {
    AxisPlan plan = plan_;
    plan.range = range_.widened(margin);
    if (plan.log && !range_.empty()) {
      plan.range = {std::exp(plan.range.low), std::exp(plan.range.high)};
    }
    return plan;
  }

 private:
  [[nodiscard]] double measure(double value) const { return plan_.log ? std::log(value) : value; }
  [[nodiscard]] bool is_good(std::size_t row) const {
    return scene_.has(row) && (!scene_.flagged(row) || flagged_ == scene_.count);
  }

  // A range of no length gives no scale, so everything is within reach of it.
  [[nodiscard]] Range within(double reach) const {
    return range_.span() > 0 ? range_.widened(reach) : Range{-HUGE_VAL, HUGE_VAL};
  }

  void include_within(double reach, bool good) {
    const Range fence = within(reach);
    for (std::size_t row = 0; row < values_.size(); ++row) {
      if (scene_.has(row) && is_good(row) == good && fence.holds(measure(values_[row]))) {
        include(values_[row]);
      }
    }
  }

  const Scene& scene_;
  std::span<const double> values_;
  AxisPlan plan_;
  std::size_t flagged_ = 0;
  Range range_;
  Range fence_;
};

Framing x_framing(const Scene& scene) {
  Framing framing(scene, scene.x, scene.across);
  framing.include_good(scene.x);
  framing.include_near_outliers(2);
  return framing;
}

}  // namespace

Range x_extent(const Scene& scene) { return x_framing(scene).finish(0).range; }

AxisPlan x_view(const Scene& scene) { return x_framing(scene).finish(0.035); }

AxisPlan y_view(const Scene& scene, Range also) {
  Framing framing(scene, scene.y, scene.up);
  if (scene.fitted.empty()) {
    framing.include_good(scene.y);
  } else {
    framing.include_good(scene.fitted);
    framing.include_good_but_the_far();
  }
  framing.include_near_outliers(1.5);
  framing.include_error_bars();
  framing.include_ends(scene.truth);
  for (const Curve& curve : scene.curves) {
    for (const auto* edge :
         {&curve.mean, &curve.low, &curve.high, &curve.new_low, &curve.new_high}) {
      framing.include_ends(*edge);
    }
  }
  framing.include(also.low);
  framing.include(also.high);
  return framing.finish(0.07);
}

AxisPlan view_about(const Scene& scene, std::span<const double> values, double level,
                    AxisPlan plan) {
  Framing framing(scene, values, std::move(plan));
  framing.include(level);
  framing.include_good_but_the_far();
  framing.include_error_bars();
  framing.include_near_outliers(2.5);
  framing.include_error_bars();
  return framing.finish(0.14);
}

}  // namespace inlier::figure
