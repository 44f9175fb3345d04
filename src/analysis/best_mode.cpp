#include "analysis/best_mode.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/summariser.hpp"
#include "graph/special.hpp"

namespace inlier::analysis {
namespace {

constexpr std::size_t fewest_draws_for_an_interval = 100;

// Each mode stands for a product of normals over the parameters that vary in all of them.
std::vector<std::size_t> draws_in_first(std::span<const Estimate> estimates,
                                        std::span<const std::vector<double>> draws,
                                        std::span<const Mode> modes) {
  std::vector<std::vector<double>> scores;
  for (const Mode& mode : modes) scores.emplace_back(draws.front().size(), std::log(mode.weight));
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const auto varies = [&](const Mode& mode) { return std::isnormal(mode.sds[i]); };
    if (estimates[i].derived || !std::ranges::all_of(modes, varies)) continue;
    for (std::size_t m = 0; m < modes.size(); ++m) {
      const double log_sd = std::log(modes[m].sds[i]);
      for (std::size_t draw = 0; draw < draws[i].size(); ++draw) {
        const double pull = (draws[i][draw] - modes[m].means[i]) / modes[m].sds[i];
        scores[m][draw] -= log_sd + pull * pull / 2;
      }
    }
  }
  std::vector<std::size_t> found;
  for (std::size_t draw = 0; draw < draws.front().size(); ++draw) {
    const auto beats_it = [&](const auto& other) { return other[draw] > scores.front()[draw]; };
    if (std::ranges::none_of(scores, beats_it)) found.push_back(draw);
  }
  return found;
}

}  // namespace

std::vector<Estimate> within_best_mode(std::vector<Estimate> estimates,
                                       std::span<const std::vector<double>> draws,
                                       std::span<const Mode> modes, double interval) {
  if (modes.size() < 2) return estimates;
  const Mode& best = modes.front();
  const std::vector<std::size_t> own = draws_in_first(estimates, draws, modes);
  const double reach = graph::special::normal_quantile((1 + interval) / 2);
  std::vector<double> values(own.size());
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    Estimate& estimate = estimates[i];
    if (own.size() >= fewest_draws_for_an_interval) {
      std::ranges::transform(own, values.begin(), [&](std::size_t draw) { return draws[i][draw]; });
      // The diagnostics and the peaks are those of the whole fit.
      Estimate within;
      describe(values, interval, within);
      for (const auto field : {&Estimate::median, &Estimate::low, &Estimate::high, &Estimate::q10,
                               &Estimate::q16, &Estimate::q84, &Estimate::q90}) {
        estimate.*field = within.*field;
      }
    } else {
      estimate.median = best.means[i];
      estimate.q10 = best.means[i] + graph::special::normal_quantile(0.1) * best.sds[i];
      estimate.q90 = best.means[i] + graph::special::normal_quantile(0.9) * best.sds[i];
      estimate.q16 = best.means[i] - best.sds[i];
      estimate.q84 = best.means[i] + best.sds[i];
      estimate.low = best.means[i] - reach * best.sds[i];
      estimate.high = best.means[i] + reach * best.sds[i];
    }
    estimate.mean = best.means[i];
    estimate.sd = best.sds[i];
  }
  return estimates;
}

}  // namespace inlier::analysis
