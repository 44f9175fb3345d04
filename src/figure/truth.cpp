#include "figure/truth.hpp"

#include <algorithm>

#include "figure/marks.hpp"
#include "figure/scatter.hpp"
#include "figure/thinning.hpp"
#include "simd/sort.hpp"

namespace inlier::figure {

Key add_truth(Panel& panel, const Scene& scene, std::span<const double> y, Colour colour) {
  if (scene.curves.empty()) {
    const Mark crosses =
        points("truth", Marker::cross, scene.dense() ? 2 : 5, {.stroke = colour, .width = 1.2});
    add_rows(panel, scene, y, scene.dense() ? 5 : 0, crosses);
    return {scene.truth_name, {crosses}};
  }
  std::vector<double> keys(scene.x.begin(), scene.x.end());
  std::ranges::replace_if(keys, [](double x) { return std::isnan(x); }, HUGE_VAL);
  std::vector<Mark> dotted(
      scene.curves.size(),
      line("truth", {}, {}, {.stroke = colour, .width = 1.8, .dashes = {1.5, 2}}));
  for (const std::uint32_t row : simd::ascending_order(keys)) {
    if (scene.has(row) && !std::isnan(y[row])) {
      add_point(dotted[scene.group_of(row)], scene.x[row], y[row]);
    }
  }
  for (const Mark& own : dotted) panel.marks.push_back(thinned(own, panel));
  return {scene.truth_name, {panel.marks.back()}};
}

}  // namespace inlier::figure
