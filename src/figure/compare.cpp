#include "figure/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/outliers.hpp"
#include "figure/scatter.hpp"
#include "figure/thinning.hpp"
#include "figure/truth.hpp"
#include "figure/view.hpp"
#include "support/numbers.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t most_curves = 8;
constexpr double score_row = 42;

Mark marker_of(std::size_t model, double size) {
  const Series own = series(model);
  return points("score", own.marker, size,
                {.stroke = blend(own.colour, ink, 0.3), .fill = own.colour, .width = 0.8});
}

Mark undecided() { return area("undecided", {.fill = {0xEEEEEE}}); }

Style curve_style(std::size_t model) {
  return {.stroke = series(model).colour, .width = 1.8, .dashes = series(model).dashes};
}

// Each model has a line of lettering, and its score below that.
Panel score_panel(std::span<const Contender> models, bool by_evidence, double decisive_lead) {
  Range range;
  for (const Contender& model : models) {
    range.include(model.score - model.error);
    range.include(model.score + model.error);
  }
  // A smaller lead decides nothing, and an axis that magnified it would mislead.
  const Range level{models.front().score - decisive_lead, models.front().score};
  range.include(level.low);
  const double height = score_row * static_cast<double>(models.size());
  Panel panel =
      panel_of(full_width, height,
               {range.widened(0.06), plain(by_evidence ? "log Z" : "LOO elpd, less the best")}, {});
  panel.y = {height, 0};
  add_box(panel.marks.emplace_back(undecided()), level.low, 0, level.high, height);
  for (std::size_t i = 0; i < models.size(); ++i) {
    const Contender& model = models[i];
    const double top = score_row * static_cast<double>(i);
    const std::string score =
        model.error > 0 ? with_error(model.score, model.error) : fmt::format("{:.6g}", model.score);
    const Text figures =
        plain(fmt::format("{};  {} {:.3f}", with_minus(score),
                          by_evidence ? "probability" : "weight", model.probability));
    const double room = full_width - 30 - width_of(figures, tick_size);
    Mark bar = line("error-bars", {}, {}, {.stroke = ink, .width = 1.2});
    add_segment(bar, model.score - model.error, top + 30, model.score + model.error, top + 30);
    for (const double end : {model.score - model.error, model.score + model.error}) {
      add_segment(bar, end, top + 26, end, top + 34);
    }
    Mark point = marker_of(i, 8);
    add_point(point, model.score, top + 30);
    panel.marks.insert(panel.marks.end(),
                       {level_line("guide", panel, top + 30, {.stroke = {0xDDDDDD}}),
                        std::move(bar), std::move(point),
                        lettering(panel.x.value_at(0.012), top + 13,
                                  shortened(plain(model.name), tick_size, room), Anchor::start),
                        lettering(panel.x.value_at(0.988), top + 13, figures, Anchor::end)});
  }
  return panel;
}

Panel curve_panel(std::span<const Contender> models, const AxisPlan& across,
                  std::vector<Key>& legend) {
  const Scene& best = models.front().scene;
  Panel panel = panel_of(full_width, 280, across, y_view(best));
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (const Curve& curve : models[i].scene.curves) {
      panel.marks.push_back(
          band("band", panel, curve.x, curve.low, curve.high, faded(series(i).colour, 0.13)));
    }
  }
  std::vector<Key> keys = add_scatter(panel, best, best.y, {.muted = true});
  if (!best.truth.empty()) keys.push_back(add_truth(panel, best, best.truth, ink));
  for (std::size_t i = 0; i < models.size(); ++i) {
    const Scene& scene = models[i].scene;
    for (const Curve& curve : scene.curves) {
      panel.marks.push_back(thinned(line("curve", curve.x, curve.mean, curve_style(i)), panel));
    }
    Key& key = legend.emplace_back(Key{shortened(plain(models[i].name), tick_size, 230)});
    key.samples = {line("", {}, {}, curve_style(i)), marker_of(i, 7)};
    if (!scene.curves.empty()) continue;
    key.label = key.label + plain(" (fitted values)");
    key.samples.front() =
        points("curve", Marker::cross, 6, {.stroke = series(i).colour, .width = 1.4});
    add_rows(panel, scene, scene.fitted, scene.dense() ? 7 : 0, key.samples.front());
  }
  add_keys(legend, std::move(keys));
  return panel;
}

// Open markers of falling size, so that models which agree do not hide each other.
Panel outlier_panel(std::span<const Contender> models, const AxisPlan& across) {
  Panel panel = probability_panel(140, across, plain("outlier probability"));
  const auto weighs = [](const Contender& model) { return model.scene.weighs; };
  auto left = static_cast<double>(std::ranges::count_if(models, weighs));
  for (std::size_t i = 0; i < models.size(); ++i) {
    const Scene& scene = models[i].scene;
    if (!scene.weighs) continue;
    const double size = (scene.count > 200 ? 0.6 : 1) * std::min(3.5 + 2.5 * left--, 12.0);
    add_rows(
        panel, scene, scene.probability, scene.count > 200 ? 5 : 0,
        points("probability", series(i).marker, size, {.stroke = series(i).colour, .width = 1.2}));
  }
  return panel;
}

}  // namespace

Figure compare_figure(std::span<const Contender> models, bool by_evidence) {
  const std::span shown = models.first(std::min(models.size(), most_curves));
  const AxisPlan across = x_view(models.front().scene);
  std::vector<Key> legend;
  const double lead = analysis::least_decisive_lead(by_evidence);
  Rows rows = {{score_panel(models, by_evidence, lead)}, {curve_panel(shown, across, legend)}};
  legend.push_back({plain(fmt::format("within {} of the best", lead)), {undecided()}});
  std::string caption = fmt::format(
      "The models' {}, with one standard error; further right is better. Below are {} curves, with "
      "{:.6g}% bands.",
      by_evidence ? "evidence" : "leave-one-out scores",
      shown.size() < models.size() ? "the best eight" : "their",
      100 * models.front().scene.interval);
  if (std::ranges::any_of(shown,
                          [](const Contender& model) { return model.scene.curves.empty(); })) {
    caption += " A model with other inputs has a cross at each row's fitted value instead.";
  }
  if (std::ranges::any_of(shown, [](const Contender& model) { return model.scene.weighs; })) {
    remove_lettering(rows.back().front().x);
    rows.push_back({outlier_panel(shown, across)});
    caption +=
        " Last is each row's outlier probability, under each model that allows for outliers.";
  }
  return arranged("compare", caption, std::move(rows), legend);
}

}  // namespace inlier::figure
