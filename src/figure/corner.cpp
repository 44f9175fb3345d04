#include "figure/corner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/summariser.hpp"
#include "figure/contours.hpp"
#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/smoothing.hpp"
#include "support/numbers.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t most_pair_draws = 10'000;
constexpr std::size_t most_dotted_draws = 3000;
constexpr double widest_linear = 30;
constexpr std::size_t fewest_for_contours = 100;

/// Draws that are spread over decades are shown as their logarithms.
struct Marginal {
  explicit Marginal(const Variable& variable)
      : name(variable.label), sorted(sorted_copy(variable.draws)) {
    std::ranges::transform(std::array{0.16, 0.5, 0.84}, quantiles.begin(),
                           [&](double share) { return analysis::quantile(sorted, share); });
    log = sorted.front() > 0 && quantiles.back() > widest_linear * quantiles.front();
    for (double& value : sorted) value = shown(value);
    const std::size_t stride = (sorted.size() + most_pair_draws - 1) / most_pair_draws;
    for (std::size_t i = 0; i < sorted.size(); i += stride) {
      paired.push_back(shown(variable.draws[i]));
    }
    const Text logarithm = {{"log"}, {"10", Run::Level::subscript}, {" "}};
    plan = {.range = bulk_of(sorted).widened(0.03),
            .title = log ? logarithm + name : name,
            .tight = true};
  }

  [[nodiscard]] double shown(double value) const { return log ? std::log10(value) : value; }

  Text name;
  std::vector<double> sorted;
  std::array<double, 3> quantiles{};  ///< Of the draws themselves.
  bool log = false;
  std::vector<double> paired;
  AxisPlan plan;
};

Mark region(double share) {
  const bool inner = share < 0.9;
  return area(fmt::format("region-{:.0f}", 100 * share),
              {.stroke = blue, .fill = blend(paper, blue, inner ? 0.55 : 0.2), .width = 0.9});
}

Style quantile_style() { return {.stroke = ink, .width = 0.9, .dashes = {4, 3}}; }

Text value_of(const Marginal& marginal) {
  const auto [low, median, high] = marginal.quantiles;
  const double error = std::min(high - median, median - low);
  const double size = std::max(std::abs(median), error);
  const bool scaled = std::isnormal(size) && resolved(median, error).contains('e');
  const int exponent = scaled ? static_cast<int>(std::floor(std::log10(size))) : 0;
  const auto shown = [&, centre = median](double value) {
    const double unit = std::pow(10.0, exponent);
    return with_minus(resolved_beside(centre / unit, value / unit, error / unit));
  };
  const Text value = {{shown(median) + " "},
                      {"+" + shown(high - median), Run::Level::superscript},
                      {"−" + shown(median - low), Run::Level::under}};
  return scaled ? value + plain(" × ") + power_of_ten(exponent) : value;
}

std::vector<Text> title_of(const Marginal& marginal, double side) {
  const Text value = value_of(marginal);
  const Text whole = marginal.name + plain(" = ") + value;
  if (width_of(whole, title_size) < side + 50) return {whole};
  std::vector<Text> lines = wrapped(marginal.name, title_size, std::max(side, 170.0), 2);
  lines.push_back(value);
  return lines;
}

Panel marginal_panel(const Marginal& marginal, double width, double height) {
  Panel panel = panel_of(width, height, marginal.plan, {{0, 1.08}});
  panel.y.ticks.clear();
  panel.title = title_of(marginal, width);
  const auto bins = static_cast<std::size_t>(
      std::clamp(2 * std::cbrt(static_cast<double>(marginal.sorted.size())), 5.0, width / 4));
  // Bins that end with the draws show a bound as a wall.
  const Range range =
      marginal.plan.range.span() > 0 ? bulk_of(marginal.sorted) : Range{panel.x.from, panel.x.to};
  const std::vector<double> edges = steps_over(range, bins + 1);
  const std::vector<double> heights = histogram(marginal.sorted, range, bins);
  Mark steps = area("marginal", {.stroke = blue, .fill = blend(paper, blue, 0.2), .width = 1.1});
  add_point(steps, edges.front(), 0);
  for (std::size_t i = 0; i < bins; ++i) {
    add_point(steps, edges[i], heights[i]);
    add_point(steps, edges[i + 1], heights[i]);
  }
  add_point(steps, edges.back(), 0);
  panel.marks.push_back(std::move(steps));
  for (const double x : marginal.quantiles) {
    panel.marks.push_back(upright_line("quantile", panel, marginal.shown(x), quantile_style()));
  }
  return panel;
}

Panel pair_panel(const Marginal& x, const Marginal& y, double side) {
  Panel panel = panel_of(side, side, x.plan, y.plan);
  const PairDensity density(x.paired, y.paired, x.plan.range, y.plan.range);
  const bool smooth = x.paired.size() >= fewest_for_contours;
  const double outermost = smooth ? density.level_holding(0.95) : HUGE_VAL;
  Mark dots = points("draws", Marker::circle, smooth ? 1.6 : 3, {.fill = faded(blue, 0.5)});
  for (std::size_t i = 0; i < x.paired.size(); i += 1 + x.paired.size() / most_dotted_draws) {
    if (density.at_draw(i) <= outermost && x.plan.range.holds(x.paired[i]) &&
        y.plan.range.holds(y.paired[i])) {
      add_point(dots, x.paired[i], y.paired[i]);
    }
  }
  panel.marks.push_back(std::move(dots));
  for (const double share : {0.95, 0.68}) {
    if (!smooth) break;
    Mark& outline = panel.marks.emplace_back(region(share));
    density.trace(density.level_holding(share), outline);
    // Smoothing spills over a parameter's bounds.
    for (double& at : outline.x) at = std::clamp(at, x.sorted.front(), x.sorted.back());
    for (double& at : outline.y) at = std::clamp(at, y.sorted.front(), y.sorted.back());
  }
  return panel;
}

}  // namespace

Figure corner_figure(std::span<const Variable> variables) {
  const std::vector<Marginal> marginals(variables.begin(), variables.end());
  const std::size_t count = marginals.size();
  const double side = std::clamp(std::floor(510 / static_cast<double>(count)), 120.0, 190.0);
  Rows rows(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      rows[i].push_back(pair_panel(marginals[j], marginals[i], side));
      if (j > 0) remove_lettering(rows[i].back().y);
    }
    rows[i].push_back(
        marginal_panel(marginals[i], count == 1 ? 400 : side, count == 1 ? 240 : side));
    for (Panel& panel : rows[i]) {
      if (i + 1 < count) remove_lettering(panel.x);
    }
  }
  std::vector<Key> legend = {{plain("16%, 50%, 84%"), {line("", {}, {}, quantile_style())}}};
  std::string caption = "Each parameter's posterior, with its median and central 68%.";
  if (count > 1 && marginals.front().paired.size() >= fewest_for_contours) {
    legend.push_back({plain("68% of draws"), {region(0.68)}});
    legend.push_back({plain("95%"), {region(0.95)}});
    caption +=
        " For each pair, contours hold 68% and 95% of the draws, and dots are draws outside.";
  }
  return arranged("corner", caption, std::move(rows), legend);
}

}  // namespace inlier::figure
