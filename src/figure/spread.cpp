#include "figure/spread.hpp"

#include <algorithm>

#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/smoothing.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t panels_in_a_row = 3;
constexpr double panel_width = 180;
constexpr double panel_height = 110;
constexpr double height_of_error_bar = 1.12;

Mark bars() {
  return area("groups", {.stroke = blue, .fill = blend(paper, blue, 0.3), .width = 0.6});
}
Mark error_bar(std::span<const double> ends) {
  const std::array heights = {height_of_error_bar, height_of_error_bar};
  return line("error", ends, std::span(heights).first(ends.size()),
              {.stroke = vermilion, .width = 2});
}

Panel panel_for(const Population& population) {
  const double median = population.sorted[population.sorted.size() / 2];
  const std::array ends = {median - population.error, median + population.error};
  Range range = bulk_of(population.sorted);
  for (const double end : ends) range.include(end);
  Panel panel = panel_of(panel_width, panel_height,
                         {.range = range.widened(0.05), .title = population.name, .tight = true},
                         {.range = {0, 1.25}});
  remove_lettering(panel.y);
  panel.y.ticks.clear();
  const Range shown{panel.x.from, panel.x.to};
  const auto bins = static_cast<std::size_t>(
      std::clamp(1.5 * std::sqrt(static_cast<double>(population.sorted.size())), 12.0, 45.0));
  const std::vector<double> heights = histogram(population.sorted, shown, bins);
  const std::vector<double> edges = steps_over(shown, bins + 1);
  Mark& boxes = panel.marks.emplace_back(bars());
  for (std::size_t i = 0; i < bins; ++i) {
    if (heights[i] > 0) add_box(boxes, edges[i], 0, edges[i + 1], heights[i]);
  }
  panel.marks.push_back(error_bar(ends));
  return panel;
}

}  // namespace

Figure spread_figure(std::span<const Population> populations) {
  Rows rows;
  for (const Population& population : populations) {
    if (rows.empty() || rows.back().size() == panels_in_a_row) rows.emplace_back();
    rows.back().push_back(panel_for(population));
  }
  return arranged("spread",
                  "Each parameter over the sound groups. The bar is one group's typical error, "
                  "to either side of the median. Far tails are left out.",
                  std::move(rows),
                  {{plain("groups"), {bars()}}, {plain("typical error"), {error_bar({})}}});
}

}  // namespace inlier::figure
