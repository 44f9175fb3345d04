#include "report/violins.hpp"

#include "figure/lettering.hpp"
#include "model/dependencies.hpp"
#include "model/row_draws.hpp"

namespace inlier::report {

constexpr std::size_t violin_draws = 2048;

std::vector<figure::RowDraws> violins_of(const Subject& subject, const Staged& staged) {
  const model::Problem& problem = subject.problem;
  const model::Observation& observation = *staged.plan.observation;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < staged.scene.y.size() && rows.size() <= figure::most_violins;
       ++row) {
    if (!std::isnan(staged.scene.y[row])) rows.push_back(row);
  }
  if (rows.size() > figure::most_violins) return {};
  const fitting::Drawn posterior = subject.posterior();
  const model::DrawBatches batches(posterior.draws,
                                   std::min(model::count_of(posterior.draws), violin_draws), 1);
  const auto by_row = [&](graph::Expr value) {
    const std::vector<double> all = model::values_by_draw(
        compile(*problem.definition.graph, {.rows = {{0, value}}}), problem.binding.data,
        {rows.size(), 0, rows.data()}, batches, subject.workers);
    std::vector<std::vector<double>> lists;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::span own = std::span(all).subspan(i * batches.draws, batches.draws);
      lists.push_back(problem.binding.known_outlier[rows[i]] ? std::vector{Estimate::unknown}
                                                             : std::vector(own.begin(), own.end()));
    }
    return lists;
  };
  std::vector<figure::RowDraws> draws = {
      {figure::plain("outlier probability"), true, {rows.size(), std::vector{1.0}}}};
  visit_row_draws(
      problem, observation, model::RowNumber::outlier_probability,
      {posterior.draws, posterior.rows}, batches.draws, subject.workers,
      [&](const simd::Rows& fitted, std::span<const double> all) {
        for (std::size_t i = 0; i < fitted.count; ++i) {
          const auto place = std::ranges::find(rows, fitted[i]);
          if (place == rows.end()) continue;
          draws.front().by_row[static_cast<std::size_t>(place - rows.begin())].assign_range(
              all.subspan(i * batches.draws, batches.draws));
        }
      });
  graph::Expr chance = problem.definition.graph->constant(0);
  for (const graph::Component& part : graph::components(observation.noise)) {
    if (part.bad) chance = chance + part.weight;
  }
  for (const std::size_t index : dependencies(problem.definition, std::array{chance}).unknowns) {
    const model::Unknown& unknown = problem.definition.unknowns[index];
    if (unknown.grouping != model::Grouping{model::row_number}) continue;
    draws.push_back({unknown.leaf == chance ? subject.label(unknown.name + "[row]")
                                            : figure::plain("prior chance"),
                     false, by_row(chance)});
    break;
  }
  return draws;
}

}  // namespace inlier::report
