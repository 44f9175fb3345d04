#include "model/process_plan.hpp"

#include <fmt/format.h>

#include "gp/dense_solver.hpp"
#include "gp/series.hpp"
#include "gp/state_space.hpp"
#include "model/row_states.hpp"

namespace inlier::model {
namespace {

// About 1 GB for each chain.
constexpr std::size_t most_series_numbers = 120'000'000;

}  // namespace

ProcessPlan ProcessPlan::of(const Problem& problem, const Observation& observation) {
  ProcessPlan plan;
  const std::size_t rows = problem.rows_of(observation.plate).count;
  const auto refuse_beyond = [&](std::size_t most, std::string_view reason) {
    if (rows <= most) return;
    problem.definition.source.fail(
        observation.span, fmt::format("this Gaussian process has {} rows; the limit is {}, since "
                                      "{}. Or bin the rows, or fit a part of them.",
                                      rows, most, reason));
  };
  if (!gp::series_input(observation.processes)) {
    refuse_beyond(gp::most_dense_rows,
                  fmt::format("its cost grows as their cube. These kernels take millions of rows: "
                              "matern12, matern32, matern52 and sho, with their sums and products "
                              "up to a state of {}, all of one input that holds no parameter. Use "
                              "matern52 for rbf, and sho for periodic",
                              gp::largest_state));
  } else {
    const std::size_t state = gp::state_size(observation.processes);
    refuse_beyond(most_series_numbers / gp::series_memory(state),
                  fmt::format("its kernels have a state of {} in each. Use fewer", state));
    plan.is_series = rows > gp::most_dense_rows ||
                     gp::series_nanoseconds(rows, state) < gp::dense_nanoseconds(rows);
  }
  if (!plan.is_series && !is_swept(observation)) plan.widest = gp::best_width(rows);
  return plan;
}

}  // namespace inlier::model
