#include "model/row_draws.hpp"

namespace inlier::model {

void visit_row_draws(const Problem& problem, const Observation& observation, RowNumber number,
                     const Fitted& fitted, std::size_t draws, const Workers& workers,
                     const RowDrawsVisitor& visit) {
  constexpr std::size_t chunk_rows = 32;
  const bool is_density = number == RowNumber::log_density;
  Expr value = is_density ? total(observation.terms) : observation.outlier_probability;
  if (value && !observation.processes.empty()) {
    const CurveDraws curve(problem, observation.all_but_noise(), fitted, workers, draws);
    visit(curve.order(), curve.of_rows(is_density ? &Sweeper::Visit::log_density
                                                  : &Sweeper::Visit::outlier_probability));
    return;
  }
  graph::Graph& graph = *problem.definition.graph;
  if (!value) value = graph.constant(0);
  const DrawBatches batches(fitted.draws, draws, simd::chosen_instruction_set().lanes);
  const graph::Program program = compile(graph, {.rows = {{0, value}}});
  for_each_chunk(
      problem.rows_of(observation.plate), chunk_rows, static_cast<double>(20 * chunk_rows * draws),
      workers, [&](const simd::Rows& chunk) {
        visit(chunk, values_by_draw(program, problem.binding.data, chunk, batches, workers));
      });
}

}  // namespace inlier::model
