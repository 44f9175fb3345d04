#include "model/process_term.hpp"

#include <numeric>

#include "model/dense_term.hpp"
#include "model/draw_batches.hpp"
#include "model/process_plan.hpp"
#include "model/series_term.hpp"
#include "simd/sort.hpp"

namespace inlier::model {

void Stations::add(const Problem& problem, const Observation& observation, const simd::Rows& rows) {
  const simd::Data& data = problem.binding.data;
  const Expr input = observation.processes.front().kernel->leaves().front()->inputs.front();
  inputs.append_range(values_of_data(data, input, rows));
  if (const Expr group = gp::common_group(observation.processes)) {
    groups.append_range(values_of_data(data, group, rows));
    std::ranges::replace_if(groups, [](double level) { return std::isnan(level); }, -1);
  }
}

std::vector<std::uint32_t> Stations::ascending_order() const {
  std::vector<std::uint32_t> order = simd::ascending_order(inputs);
  if (!groups.empty())
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return groups[i]; });
  return order;
}

std::vector<std::uint32_t> sweep_order(const Problem& problem, const Observation& observation) {
  const simd::Rows rows = problem.rows_of(observation.plate);
  const Expr input = observation.processes.front().kernel->leaves().front()->inputs.front();
  std::vector<std::uint32_t> order;
  if (input.varies(graph::by_parameter)) {
    order.resize(rows.count);
    std::ranges::iota(order, 0);
  } else {
    Stations stations;
    stations.add(problem, observation, rows);
    order = stations.ascending_order();
  }
  for (std::uint32_t& row : order) row = static_cast<std::uint32_t>(rows[row]);
  return order;
}

ProcessTerm::ProcessTerm(const Problem& problem, const Observation& observation)
    : problem_(problem),
      observation_(observation),
      swept_(is_swept(observation)),
      order_(sweep_order(problem, observation)) {}

std::unique_ptr<ProcessTerm> ProcessTerm::of(const Problem& problem, const Observation& observation,
                                             ExtendedData& extended, std::size_t width,
                                             const Rewrite& rewrite) {
  return ProcessPlan::of(problem, observation).is_series
             ? series_term(problem, observation, rewrite)
             : dense_term(problem, observation, extended, width, rewrite);
}

}  // namespace inlier::model
