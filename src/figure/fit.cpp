#include "figure/fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/summariser.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/scatter.hpp"
#include "figure/smoothing.hpp"
#include "figure/thinning.hpp"
#include "figure/truth.hpp"
#include "figure/view.hpp"

namespace inlier::figure {
namespace {

constexpr double residual_height = 110;

Style trusting_style(Colour colour) { return {.stroke = colour, .width = 1.4, .dashes = {6, 4}}; }

std::string percent(const Scene& scene) { return fmt::format("{:.6g}%", 100 * scene.interval); }

Colour colour_of(const Scene& scene, std::size_t group) {
  return scene.group.empty() ? blue : series(group).colour;
}

std::vector<Key> add_bands(Panel& panel, const Scene& scene) {
  std::vector<Key> keys;
  const auto add = [&](const Mark& mark, const std::string& label) {
    if (mark.x.empty()) return;
    panel.marks.push_back(mark);
    add_keys(keys, {{plain(label), {mark}}});
  };
  for (std::size_t i = 0; i < scene.curves.size(); ++i) {
    const Curve& curve = scene.curves[i];
    const Colour colour = colour_of(scene, i);
    add(band("band", panel, curve.x, curve.low, curve.high, faded(colour, 0.26)),
        percent(scene) + " band");
    add(band("new-band", panel, curve.x, curve.new_low, curve.new_high, faded(colour, 0.1)),
        percent(scene) + " of new points");
    for (const std::vector<double>& draw : curve.draws) {
      add(thinned(line("draw", curve.x, draw, {.stroke = faded(colour, 0.4), .width = 0.6}), panel),
          "posterior draws");
    }
  }
  return keys;
}

Style curve_style(const Scene& scene, std::size_t group) {
  if (scene.rapid) return {.stroke = blend(colour_of(scene, group), paper, 0.7), .width = 0.6};
  if (scene.group.empty()) {
    return {.stroke = scene.crowded() ? rose : ink, .width = scene.crowded() ? 1.3 : 1.6};
  }
  return {.stroke = blend(series(group).colour, ink, scene.crowded() ? 0.6 : 0.25), .width = 1.6};
}

std::vector<Key> add_curves(Panel& panel, const Scene& scene) {
  std::vector<Key> keys;
  bool trusting_in_view = false;
  for (std::size_t i = 0; i < scene.curves.size(); ++i) {
    const Curve& curve = scene.curves[i];
    const auto add = [&](const char* role, std::span<const double> y, Style style) {
      panel.marks.push_back(thinned(line(role, curve.x, y, std::move(style)), panel));
    };
    const Style style = curve_style(scene, i);
    // So many points cover the bands altogether.
    for (const auto* edge : {&curve.new_low, &curve.new_high}) {
      if (scene.dense()) add("new-edge", *edge, {.stroke = faded(style.stroke, 0.6), .width = 0.6});
    }
    add("trusting", curve.trusting,
        trusting_style(scene.group.empty() ? grey : faded(style.stroke, 0.5)));
    trusting_in_view = trusting_in_view || std::ranges::any_of(curve.trusting, [&](double y) {
                         return inside(panel.y.fraction(y));
                       });
    add("curve", curve.mean, style);
    add_keys(keys, {{plain("fit"), {panel.marks.back()}}});
  }
  if (!scene.curves.empty() && !scene.curves.front().trusting.empty()) {
    keys.push_back(
        {plain(trusting_in_view ? "trusting every point" : "trusting every point (off the scale)"),
         {line("", {}, {}, trusting_style(grey))}});
  }
  return keys;
}

// Where x does not settle the curve: the line of equality, or else each row's fitted value.
Key add_fitted(Panel& panel, const Scene& scene) {
  if (scene.against_fitted) {
    std::vector<double> x = steps_over({panel.x.from, panel.x.to}, 100, panel.x.log);
    panel.marks.push_back(line("curve", x, x, {.stroke = ink, .width = 1.4}));
    return {plain("observed = fitted"), {panel.marks.back()}};
  }
  const Mark crosses = points("curve", Marker::cross, scene.dense() ? 2 : 5, {.stroke = ink});
  add_rows(panel, scene, scene.fitted, scene.dense() ? 5 : 0, crosses);
  return {plain("fitted"), {crosses}};
}

Panel data_panel(const Scene& scene, const AxisPlan& across, double height, ScatterStyle style,
                 std::vector<Key>& legend) {
  Panel panel = panel_of(full_width, height, across, y_view(scene));
  std::vector<Key> bands = add_bands(panel, scene);
  std::vector<Key> curves;
  const auto add_lines = [&] {
    curves =
        scene.curves.empty() ? std::vector{add_fitted(panel, scene)} : add_curves(panel, scene);
    if (!scene.truth.empty()) curves.push_back(add_truth(panel, scene, scene.truth));
  };
  if (!scene.crowded()) add_lines();
  style.row_numbers = true;
  std::vector<Key> rows = add_scatter(panel, scene, scene.y, style);
  if (scene.crowded()) add_lines();
  for (std::vector<Key>* keys : {&curves, &bands, &rows}) add_keys(legend, std::move(*keys));
  remove_lettering(panel.x);
  return panel;
}

// On a log axis a residual is a ratio.
Panel residual_panel(const Scene& scene, const AxisPlan& across, ScatterStyle style,
                     std::vector<Key>& legend) {
  const bool ratio = scene.up.log;
  const auto from_fit = [&](std::span<const double> values) {
    std::vector<double> left(values.size());
    for (std::size_t row = 0; row < left.size(); ++row) {
      left[row] = ratio ? values[row] / scene.fitted[row] : values[row] - scene.fitted[row];
    }
    return left;
  };
  const std::vector<double> ratios = ratio ? from_fit(scene.y) : std::vector<double>();
  const std::span<const double> y = ratio ? ratios : scene.residual;
  const double level = ratio ? 1 : 0;
  Panel panel =
      panel_of(full_width, residual_height, across,
               view_about(scene, y, level,
                          {{}, plain(ratio ? "data / fit" : "residual"), ratio, scene.up.flipped}));
  const Mark zero = level_line("zero", panel, level, {.stroke = scene.crowded() ? rose : ink});
  if (!scene.crowded()) panel.marks.push_back(zero);
  style.relative_bars = ratio;
  add_keys(legend, add_scatter(panel, scene, y, style));
  if (scene.crowded()) panel.marks.push_back(zero);
  if (!scene.truth.empty()) add_truth(panel, scene, from_fit(scene.truth));
  return panel;
}

std::string caption_of(std::span<const Scene> scenes) {
  const auto any = [&](auto test) { return std::ranges::any_of(scenes, test); };
  std::string caption = "The data with the posterior mean of the curve, and the residuals from it.";
  if (any(&Scene::against_fitted)) {
    caption += " A curve of several inputs is shown as observed against fitted.";
  }
  if (any(&Scene::rapid)) {
    caption +=
        " The curve swings too fast to follow here, and shows only its range; --against a column "
        "of phases would fold it.";
  }
  const bool quoted = any(&Scene::quoted_errors);
  if (any([](const Scene& scene) { return !scene.below.empty() && !scene.quoted_errors; })) {
    caption +=
        quoted ? " Error bars are the quoted errors, or hold 68% of the noise where that is fitted."
               : " Error bars hold 68% of the fitted noise.";
  } else if (quoted) {
    caption += " Error bars are the quoted errors.";
  }
  if (any(&Scene::weighs)) caption += " A flagged row is more likely bad than good.";
  if (any(&Scene::dense)) {
    caption += " Rows that fall on one spot are drawn once, without error bars.";
  }
  return caption + note_on_unplaced(scenes);
}

ScatterStyle style_among(std::span<const Scene> scenes) {
  return {.coarseness = std::sqrt(static_cast<double>(scenes.size()))};
}

// Most of the curves, most of the way.
Range bulk_of_draws(const Scene& scene) {
  std::vector<double> all;
  for (const Curve& curve : scene.curves) {
    for (const std::vector<double>& draw : curve.draws) {
      std::ranges::copy_if(draw, std::back_inserter(all),
                           [&](double y) { return y > 0 || !scene.up.log; });
    }
  }
  all = sorted_copy(all);
  return all.empty() ? Range()
                     : Range{analysis::quantile(all, 0.03), analysis::quantile(all, 0.97)};
}

}  // namespace

Figure fit_figure(std::span<const Scene> scenes) {
  Rows rows;
  std::vector<Key> legend;
  for (const Scene& scene : scenes) {
    const AxisPlan across = x_view(scene);
    rows.push_back(
        {data_panel(scene, across, scenes.size() == 1 ? 310 : 230, style_among(scenes), legend)});
    rows.push_back({residual_panel(scene, across, style_among(scenes), legend)});
  }
  return arranged("fit", caption_of(scenes), std::move(rows), legend);
}

Figure prior_figure(std::span<const Scene> scenes) {
  Rows rows;
  std::vector<Key> legend;
  for (const Scene& scene : scenes) {
    Panel panel = panel_of(full_width, 310, x_view(scene), y_view(scene, bulk_of_draws(scene)));
    for (std::size_t i = 0; i < scene.curves.size(); ++i) {
      for (const std::vector<double>& draw : scene.curves[i].draws) {
        const Style style{.stroke = faded(colour_of(scene, i), 0.45), .width = 0.8};
        panel.marks.push_back(thinned(line("draw", scene.curves[i].x, draw, style), panel));
        add_keys(legend, {{plain("curves from the prior"), {panel.marks.back()}}});
      }
    }
    ScatterStyle style = style_among(scenes);
    style.muted = scene.group.empty();
    add_keys(legend, add_scatter(panel, scene, scene.y, style));
    if (!scene.truth.empty()) add_keys(legend, {add_truth(panel, scene, scene.truth)});
    rows.push_back({std::move(panel)});
  }
  return arranged("prior",
                  "Curves drawn from the priors alone, with the data. Sensible priors allow curves "
                  "like the data, and do not spend nearly all their weight far from them.",
                  std::move(rows), legend);
}

}  // namespace inlier::figure
