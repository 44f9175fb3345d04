#include "model/error_bars.hpp"

#include <algorithm>

#include "model/dependencies.hpp"
#include "model/quoted_error.hpp"

namespace inlier::model {
namespace {

constexpr std::size_t draws_to_average = 64;

std::vector<double> row_means(const Problem& problem, Expr value, const DrawBatches& batches,
                              const Workers& workers) {
  std::vector<double> means(problem.table.rows());
  const std::vector<double> all =
      values_by_draw(compile(*problem.definition.graph, {.rows = {{0, value}}}),
                     problem.binding.data, problem.binding.selected, batches, workers);
  for (std::size_t i = 0; i < all.size(); ++i) {
    means[problem.binding.selected[i / batches.draws]] +=
        all[i] / static_cast<double>(batches.draws);
  }
  return means;
}

}  // namespace

ErrorBars error_bars(const Problem& problem, const Observation& observation, DrawColumns draws,
                     const Workers& workers) {
  const graph::DistributionPtr good = observation.good_noise();
  if (const Expr quoted = quoted_error(*good)) {
    const std::vector<double> lengths = row_means(problem, quoted, {{}, 1, 1}, workers);
    return {lengths, lengths, true};
  }
  if (const auto scales = good->split_scales();
      scales && quoted_part(scales->first) && quoted_part(scales->second)) {
    return {row_means(problem, quoted_part(scales->first), {{}, 1, 1}, workers),
            row_means(problem, quoted_part(scales->second), {{}, 1, 1}, workers), true};
  }
  const Expr centre = good->location();
  const Expr low = good->draw(centre.constant(0.158655));
  const Expr high = good->draw(centre.constant(0.841345));
  // A mixture's draw is not its quantile, and a bar would cross a bound.
  if (!low || good->support().low || good->support().high || draws.size() < problem.dimension() ||
      graph::components(good).size() > 1) {
    return {};
  }
  const Definition& definition = problem.definition;
  if (std::ranges::includes(
          dependencies(definition, observation.whole_curve().expressions()).sources,
          dependencies(definition, std::array{low}).sources)) {
    return {};
  }
  const DrawBatches batches(draws, draws_to_average, 1);
  return {row_means(problem, centre - low, batches, workers),
          row_means(problem, high - centre, batches, workers)};
}

}  // namespace inlier::model
