#include "figure/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "figure/axes.hpp"
#include "figure/layout.hpp"
#include "figure/lettering.hpp"
#include "figure/marks.hpp"
#include "figure/thinning.hpp"
#include "simd/sort.hpp"
#include "support/text.hpp"

namespace inlier::figure {
namespace {

constexpr std::size_t most_chains = 8;
constexpr double trace_width = 370;
constexpr double rank_width = 160;

struct Chains {
  std::size_t shown;
  std::size_t length;

  [[nodiscard]] double height() const { return std::max(88.0, 17.0 * static_cast<double>(shown)); }
};

Mark divergence_marks() { return points("divergence", Marker::triangle, 7, {.fill = ink}); }

Panel trace_panel(const Variable& variable, const Chains& chains,
                  std::span<const DrawStatistics> statistics) {
  const Range numbers{1, static_cast<double>(chains.length)};
  Panel panel = panel_of(trace_width, chains.height(),
                         {.range = numbers.widened(0.01), .title = plain("draw"), .whole = true},
                         {.range = range_of(variable.draws).widened(0.1),
                          .title = variable.label,
                          .title_room = trace_width});
  panel.title.swap(panel.y.title);
  const std::vector<double> x = steps_over(numbers, chains.length);
  for (std::size_t chain = 0; chain < chains.shown; ++chain) {
    panel.marks.push_back(
        thinned(line("trace", x, variable.draws.subspan(chain * chains.length, chains.length),
                     {.stroke = faded(series(chain).colour, 0.7), .width = 0.7}),
                panel));
  }
  Mark divergences = divergence_marks();
  CellGrid apart(panel, 2);
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    if (statistics[i].divergent) apart.add(i, panel.x.fraction(x[i % chains.length]), 0);
  }
  for (const Spot& spot : apart.spots()) {
    add_point(divergences, x[spot.row % chains.length], panel.y.value_at(0.035));
  }
  panel.marks.push_back(std::move(divergences));
  return panel;
}

// Ties are shuffled by Fibonacci hashing, or they would rank chain after chain.
std::vector<std::uint32_t> by_rank(std::span<const double> draws) {
  std::vector<std::uint32_t> order = simd::ascending_order(draws);
  for (auto first = order.begin(); first != order.end();) {
    const auto last = std::find_if(first + 1, order.end(),
                                   [&](std::uint32_t i) { return draws[i] != draws[*first]; });
    std::ranges::sort(first, last, {}, [](std::uint32_t i) { return i * 2654435769U; });
    first = last;
  }
  return order;
}

Panel rank_panel(const Variable& variable, const Chains& chains) {
  const std::size_t bins = std::clamp<std::size_t>(chains.length / 10, 2, 20);
  const std::vector<std::uint32_t> order = by_rank(variable.draws);
  std::vector<double> counts(order.size() / chains.length * bins);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    ++counts[order[rank] / chains.length * bins + rank * bins / order.size()];
  }
  const double even = static_cast<double>(chains.length) / static_cast<double>(bins);
  const double unit = 0.9 / std::max(std::ranges::max(counts), 1.3 * even);

  Panel panel = panel_of(rank_width, chains.height(), {{0, 100}, plain("rank (%)")}, {});
  panel.x.ticks = {{25, plain("25")}, {50, plain("50")}, {75, plain("75")}};
  panel.y = {0, static_cast<double>(chains.shown)};
  panel.title = {plain(std::isfinite(variable.r_hat + variable.ess)
                           ? fmt::format("R-hat {:.3f}, ESS {:.0f}", variable.r_hat, variable.ess)
                           : "")};
  const std::vector<double> edges = steps_over({0, 100}, bins + 1);
  Mark expected = line("even", {}, {}, {.stroke = ink, .width = 0.7, .dashes = {3, 2}});
  for (std::size_t chain = 0; chain < chains.shown; ++chain) {
    const auto floor = static_cast<double>(chains.shown - 1 - chain);
    panel.y.ticks.push_back({floor + 0.45, plain(std::to_string(chain + 1))});
    Mark& bars = panel.marks.emplace_back(
        area("ranks", {.stroke = paper, .fill = series(chain).colour, .width = 0.5}));
    for (std::size_t i = 0; i < bins; ++i) {
      add_box(bars, edges[i], floor, edges[i + 1], floor + unit * counts[chain * bins + i]);
    }
    add_segment(expected, 0, floor + unit * even, 100, floor + unit * even);
  }
  panel.marks.push_back(std::move(expected));
  return panel;
}

}  // namespace

Figure trace_figure(std::span<const Variable> variables, std::size_t chains,
                    std::span<const DrawStatistics> statistics) {
  const Chains layout{std::min(chains, most_chains), statistics.size() / chains};
  Rows rows;
  for (const Variable& variable : variables) {
    rows.push_back({trace_panel(variable, layout, statistics), rank_panel(variable, layout)});
    for (Panel& panel : rows.back()) {
      if (rows.size() < variables.size()) remove_lettering(panel.x);
    }
  }
  std::vector<Key> legend;
  for (std::size_t chain = 0; chain < layout.shown; ++chain) {
    legend.push_back({plain(fmt::format("chain {}", chain + 1)),
                      {line("", {}, {}, {.stroke = series(chain).colour, .width = 2})}});
  }
  const auto divergent =
      static_cast<std::size_t>(std::ranges::count(statistics, true, &DrawStatistics::divergent));
  if (divergent > 0) {
    legend.push_back({plain(counted(divergent, "divergence")), {divergence_marks()}});
  }
  std::string caption =
      "Each chain's draws after warm-up, and their ranks among all the draws. Chains that agree "
      "have traces alike, and ranks level with the dashed lines.";
  if (layout.shown < chains) {
    caption += fmt::format(" The first {} of {} chains are shown.", layout.shown, chains);
  }
  return arranged("trace", caption, std::move(rows), legend);
}

}  // namespace inlier::figure
