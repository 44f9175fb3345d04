#include "sample/warm_up.hpp"

#include <algorithm>

namespace inlier::sampling {
namespace {

constexpr std::size_t longest_window = 400;
// A metric that is off by a factor of e^0.3 costs less than another window would.
constexpr double settled_change = 0.3;
constexpr double large_change = 0.7;

std::size_t tune_step_size(Chains& chains, std::size_t draws, const WarmUp& settings) {
  if (draws > 0) chains.tune(draws, settings.target_acceptance);
  chains.settle_step_size();
  return draws;
}

}  // namespace

std::size_t warm_up(Chains& chains, const WarmUp& settings) {
  if (chains.jumps()) {
    return tune_step_size(chains, settings.draws.value_or(settings.first_window), settings);
  }
  const std::size_t last_window =
      settings.draws ? (*settings.draws + 3) / 4 : settings.first_window;
  std::size_t spent = 0;
  for (std::size_t window = settings.first_window; !chains.exhausted(); window *= 2) {
    if (settings.draws) {
      const std::size_t left = *settings.draws - last_window - spent;
      if (left < 3 * window) window = left;
      if (window == 0) break;
    }
    const Moments::Update update = chains.tune(window, settings.target_acceptance);
    if (window >= 10) chains.change_metric(update, update.change > large_change);
    spent += window;
    if (!settings.draws && (update.change < settled_change || window >= longest_window)) break;
  }
  chains.allow_jumps(settings.jumps);
  return spent + tune_step_size(chains, last_window, settings);
}

}  // namespace inlier::sampling
