#include "figure/nested.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/nested_history.hpp"
#include "figure/axes.hpp"
#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/thinning.hpp"
#include "sample/weights.hpp"
#include "support/numbers.hpp"

namespace inlier::figure {
namespace {

Style reference_style() { return {.stroke = vermilion, .width = 1.2, .dashes = {5, 3}}; }

Panel curve_panel(Range depths, std::span<const double> x, std::span<const double> y, Text name,
                  std::string_view title = "") {
  Range range = range_of(y);
  range.include(0);
  Panel panel = panel_of(full_width, 96, {depths, plain("−log X")},
                         {{-0.04 * range.high, 1.1 * range.high}, std::move(name)});
  if (!title.empty()) panel.title = {plain(title)};
  panel.marks.push_back(thinned(line("curve", x, y, {.stroke = blue, .width = 1.4}), panel));
  return panel;
}

Panel efficiency_panel(Range depths, const analysis::NestedHistory& history,
                       const Evidence& evidence) {
  const double average =
      static_cast<double>(evidence.samples) / static_cast<double>(evidence.nested_calls);
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t i = 0; i < history.round_efficiency.size(); ++i) {
    const bool last = i + 1 == history.round_efficiency.size();
    x.insert(x.end(),
             {-history.round_log_volume[i], last ? depths.high : -history.round_log_volume[i + 1]});
    y.insert(y.end(), 2, history.round_efficiency[i]);
  }
  Range range = range_of(y);
  range.include(average);
  range = {range.low / 1.5, range.high * 1.5};
  Panel panel = panel_of(full_width, 96, {depths, plain("−log X")},
                         {.range = range, .title = plain("efficiency"), .log = true});
  panel.title = {plain(fmt::format("Samples per likelihood call: {:.2g} on average", average))};
  panel.marks = {line("curve", x, y, {.stroke = blue, .width = 1.4}),
                 level_line("average", panel, average, reference_style())};
  return panel;
}

}  // namespace

Figure nested_figure(const DeadPoints& dead, const Evidence& evidence) {
  const analysis::NestedHistory history(dead, evidence);
  std::vector<double> x;
  std::ranges::transform(history.log_volume, std::back_inserter(x), std::negate());
  const Range depths{0, 1.02 * std::max(x.back(), evidence.information)};
  std::vector<double> so_far;
  std::partial_sum(history.share.begin(), history.share.end(), std::back_inserter(so_far));
  const auto as_vector = [](const std::vector<double>& values) {
    return sampling::Vector::Map(values.data(), std::ssize(values));
  };
  const sampling::Vector likelihoods =
      sampling::relative_to_largest(as_vector(dead.log_likelihood));
  const sampling::Vector products =
      sampling::relative_to_largest(as_vector(dead.log_likelihood) + as_vector(history.log_volume));

  Panel weights =
      curve_panel(depths, x, history.share, plain("L dX / Z"),
                  fmt::format("Posterior weight: information H = {:.1f}", evidence.information));
  weights.marks.push_back(
      upright_line("information", weights, evidence.information, reference_style()));
  Rows rows = {{curve_panel(depths, x, history.live, plain("live points"))},
               {curve_panel(depths, x, sampling::as_span(likelihoods),
                            {{"L / L"}, {"max", Run::Level::subscript}})},
               {std::move(weights)},
               {curve_panel(depths, x, so_far, plain("share of Z"),
                            "Evidence so far: log Z = " +
                                with_minus(with_error(evidence.log_z, evidence.error)))},
               {efficiency_panel(depths, history, evidence)},
               {curve_panel(depths, x, sampling::as_span(products), plain("X L / peak"))}};
  for (std::vector<Panel>& row : std::span(rows).first(rows.size() - 1)) {
    remove_lettering(row.front().x);
  }
  return arranged(
      "nested",
      "The nested run, against the prior mass X that it still enclosed. Half of the live points "
      "are replaced at a time, which makes the teeth. Dashed lines mark H and the average "
      "efficiency. A run that went far enough has X L fall away on the right.",
      std::move(rows));
}

}  // namespace inlier::figure
