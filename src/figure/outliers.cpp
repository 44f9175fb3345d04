#include "figure/outliers.hpp"

#include <algorithm>

#include "analysis/summariser.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/scatter.hpp"
#include "figure/smoothing.hpp"
#include "figure/view.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t violins_to_a_panel = 25;
constexpr std::size_t violin_cells = 64;

Mark mean_marks() { return points("mean", Marker::circle, 5, {.stroke = ink, .fill = paper}); }
Mark violin(Colour colour) {
  return area(
      "violin",
      {.stroke = blend(colour, ink, 0.3), .fill = blend(colour, paper, 0.25), .width = 0.8});
}
Mark marked_boxes() { return points("marked", Marker::square, 13, {.stroke = ink, .width = 0.9}); }

// It is cut off where the draws end, but is always thick enough to see.
void add_outline(Mark& mark, double centre, double half_width, std::span<const double> sorted) {
  Range range = bulk_of(sorted);
  range.include(std::max(range.high - 0.035, 0.0));
  range.include(std::min(range.low + 0.035, 1.0));
  const double kernel = finest_scale(sorted) * std::pow(static_cast<double>(sorted.size()), -0.2);
  const std::vector<double> widths = smoothed(histogram(sorted, range, violin_cells),
                                              std::max(kernel / range.span() * violin_cells, 2.0));
  const std::vector<double> heights = steps_over(range, violin_cells);
  const double unit = half_width / std::ranges::max(widths);
  for (std::size_t i = 0; i < violin_cells; ++i) {
    add_point(mark, centre + unit * widths[i], heights[i]);
  }
  for (std::size_t i = violin_cells; i-- > 0;) {
    add_point(mark, centre - unit * widths[i], heights[i]);
  }
}

// `rows` are those of the table that are shown, from the scene's `first` on.
Panel violin_panel(const Scene& scene, const RowDraws& draws, std::span<const std::size_t> rows,
                   std::size_t first, std::size_t slots) {
  const auto count = static_cast<double>(slots);
  Panel panel = probability_panel(150, {{-0.6, count - 0.4}, plain("row")}, draws.title);
  panel.x.ticks.clear();
  const double slot = full_width / count;
  const double label = width_of(plain(std::to_string(scene.number_of(rows.back()))), tick_size) + 4;
  const auto stride = static_cast<std::size_t>(std::ceil(label / slot));
  Mark means = mean_marks();
  Mark marked = marked_boxes();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto x = static_cast<double>(i);
    panel.x.ticks.push_back(
        {x, i % stride == 0 ? plain(std::to_string(scene.number_of(rows[i]))) : Text()});
    const std::vector<double> sorted = sorted_copy(draws.by_row[first + i]);
    if (sorted.empty()) continue;
    const double mean =
        draws.of_outlier ? scene.probability[rows[i]] : analysis::spread(sorted).mean;
    add_outline(panel.marks.emplace_back(violin(scene.flagged(rows[i]) ? amber : blue)), x,
                std::min(0.44, 22 / slot), sorted);
    add_point(means, x, mean);
    if (!scene.marked.empty() && scene.marked[rows[i]]) add_point(marked, x, mean);
  }
  panel.marks.insert(panel.marks.end(), {std::move(means), std::move(marked)});
  return panel;
}

void add_violins(Rows& panels, const Scene& scene, std::span<const RowDraws> draws, bool named) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < scene.y.size(); ++row) {
    if (!std::isnan(scene.y[row])) rows.push_back(row);
  }
  const std::size_t parts = (rows.size() + violins_to_a_panel - 1) / violins_to_a_panel;
  const std::size_t slots = (rows.size() + parts - 1) / parts;
  for (std::size_t first = 0; first < rows.size(); first += slots) {
    for (const RowDraws& own : draws) {
      const std::span part = std::span(rows).subspan(first, std::min(slots, rows.size() - first));
      Panel& panel =
          panels.emplace_back().emplace_back(violin_panel(scene, own, part, first, slots));
      if (named && own.of_outlier) panel.title = wrapped(scene.up.title, title_size, full_width, 1);
      if (&own != &draws.back()) remove_lettering(panel.x);
    }
  }
}

}  // namespace

Panel probability_panel(double height, const AxisPlan& across, Text title) {
  Panel panel =
      panel_of(full_width, height, across, {Range{0, 1}.widened(10 / height), std::move(title)});
  panel.y.ticks = {
      {0, plain("0")}, {0.25, {}, true}, {0.5, plain("0.5")}, {0.75, {}, true}, {1, plain("1")}};
  panel.marks.push_back(
      level_line("half", panel, Outlier::threshold, {.stroke = grey, .dashes = {5, 3}}));
  return panel;
}

Figure outliers_figure(std::span<const Scene> scenes, std::span<const std::vector<RowDraws>> draws,
                       bool named) {
  Rows rows;
  std::vector<Key> legend;
  std::string caption =
      "Each row's probability of being an outlier. Those above the dashed line are flagged.";
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const Scene& scene = scenes[i];
    if (draws[i].empty()) {
      Panel panel = probability_panel(220, x_view(scene), plain("outlier probability"));
      if (named) panel.title = wrapped(scene.up.title, title_size, full_width, 1);
      add_keys(legend, add_scatter(panel, scene, scene.probability,
                                   {.error_bars = false,
                                    .row_numbers = true,
                                    .coarseness = std::sqrt(scenes.size())}));
      rows.push_back({std::move(panel)});
      caption += note_on_unplaced(scenes.subspan(i, 1));
      continue;
    }
    if (!std::ranges::contains(legend, plain("mean"), &Key::label)) {
      caption += " A violin shows how it varies over the posterior draws.";
      if (draws[i].size() > 1) {
        caption +=
            " Below each is the row's own prior chance of being one, which a single point can move "
            "only a little.";
      }
    }
    add_violins(rows, scene, draws[i], named);
    add_keys(legend, {{plain("likely good"), {violin(blue)}},
                      {plain("flagged"), {violin(amber)}},
                      {plain("mean"), {mean_marks()}}});
    if (!scene.marked.empty()) add_keys(legend, {{scene.mark_name, {marked_boxes()}}});
  }
  return arranged("outliers", caption, std::move(rows), legend);
}

}  // namespace inlier::figure
