#include "model/row_results.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "graph/program.hpp"
#include "model/curve_draws.hpp"
#include "model/wild_draws.hpp"
#include "simd/evaluator.hpp"

namespace inlier::model {
namespace {

constexpr std::size_t affordable_row_draws = 20'000'000;
// Every draw passes over one chunk of rows while it is in the cache.
constexpr std::size_t chunk_rows = 2048;

DrawBatches batches_for(DrawColumns draws, std::size_t rows, bool singly) {
  const std::size_t wanted =
      std::min(count_of(draws), std::max(fewest_draws, affordable_row_draws / rows));
  return {draws, wanted,
          rows <= 256 && !singly ? std::gcd(wanted, simd::chosen_instruction_set().lanes) : 1};
}

// Over the first `count` batches, result after result.
std::vector<double> sums_on_cpu(const simd::BoundProgram& bound, const DrawBatches& batches,
                                std::size_t count, const Workers& workers) {
  simd::Evaluator evaluator(bound, workers);
  for (std::size_t batch = 0; batch < count; ++batch) evaluator.run(batches[batch]);
  std::vector<double> all;
  std::vector<double> rows;
  for (std::size_t output = 0; output < bound.rows.size(); ++output) {
    evaluator.take_rows(output, rows);
    all.append_range(rows);
  }
  return all;
}

// Fills `means[output]`, over the chunk, with that output's mean over the first `count` batches.
void average(const graph::Program& program, simd::Data data, const simd::Rows& chunk,
             const DrawBatches& batches, std::size_t count,
             std::span<std::vector<double>* const> means, const Workers& workers,
             const RowSummer& summer = {}) {
  data.plates = {chunk};
  const simd::BoundProgram bound = simd::bind(program, data, batches.width);
  std::optional<std::vector<double>> sums = summer ? summer(program, bound, batches) : std::nullopt;
  if (!sums) sums = sums_on_cpu(bound, batches, count, workers);
  for (std::size_t output = 0; output < means.size(); ++output) {
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const std::span sets =
          std::span(*sums).subspan((output * chunk.count + i) * batches.width, batches.width);
      (*means[output])[chunk[i]] = std::accumulate(sets.begin(), sets.end(), 0.0) /
                                   static_cast<double>(count * batches.width);
    }
  }
}

// No value is kept per draw. `residual` holds the centre of the moments, and then one of them.
void average_curve(const Problem& problem, const Observation& observation, DrawColumns draws,
                   RowEstimates& results, const Workers& workers, const RowsDone& on_rows_done,
                   const RowSummer& summer) {
  graph::Graph& graph = *problem.definition.graph;
  const std::size_t rows = problem.binding.selected.count;
  const DrawBatches batches = batches_for(draws, rows, /*singly=*/summer != nullptr);
  simd::Data data = problem.binding.data;
  const Expr curve = observation.location();
  const Expr change = curve - graph.leaf(graph::Op::column, data.columns.size());
  data.columns.emplace_back(results.residual);
  const DrawBatches few_draws(draws, DrawMoments::centre_draw_count, 1);
  const Expr probability = observation.outlier_probability;
  const graph::Program first = compile(graph, {.rows = {{0, curve}}});
  const graph::Program moments =
      compile(graph, {.rows = {{0, change},
                               {0, abs(change)},
                               {0, square(change)},
                               {0, probability ? probability : graph.constant(0)}}});

  const auto nanoseconds = static_cast<double>(std::min(rows, chunk_rows) * batches.draws);
  for_each_chunk(
      problem.binding.selected, summer ? rows : chunk_rows, nanoseconds, workers,
      [&](const simd::Rows& chunk) {
        const std::vector<double> curves = values_by_draw(first, data, chunk, few_draws, workers);
        std::vector<double> centres(chunk.count);
        for (std::size_t i = 0; i < chunk.count; ++i) {
          results.residual[chunk[i]] = centres[i] =
              find_centre(std::span(curves).subspan(i * few_draws.draws, few_draws.draws));
        }
        average(moments, data, chunk, batches, batches.count,
                std::array{&results.curve, &results.residual, &results.curve_sd,
                           &results.outlier_probability},
                workers, summer);
        for (std::size_t i = 0; i < chunk.count; ++i) {
          const std::size_t row = chunk[i];
          const DrawMoments found{centres[i], results.curve[row], results.residual[row],
                                  results.curve_sd[row]};
          std::tie(results.curve[row], results.curve_sd[row]) = found.summarise(
              [&] { return values_by_draw(first, data, chunk.part(i, 1), batches, workers); });
        }
        on_rows_done(chunk.count);
      });
}

// The sweeps have found the curve in the rows that they took.
void average_process(const Problem& problem, const Observation& observation, DrawColumns draws,
                     RowEstimates& results, const Workers& workers, const RowsDone& on_rows_done) {
  std::vector<bool> wanted = problem.rows_with(observation.whole_curve().expressions());
  std::vector<RowEstimates> found(problem.definition.observations.size());
  RowEstimates& own = found[observation.plate.value_or(0)];
  if (is_swept(observation)) {
    own = {.residual = observed_values(problem, observation, workers),
           .outlier_probability = results.outlier_probability};
    const simd::Rows fitted = problem.rows_of(observation.plate);
    // What they found includes any errors that the rows share.
    const bool is_curve = observation.shared_errors().empty();
    for (std::size_t i = 0; i < fitted.count; ++i) {
      if (is_curve) wanted[fitted[i]] = false;
      own.residual[fitted[i]] -= results.curve[fitted[i]];
    }
  }
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < wanted.size(); ++row) {
    if (wanted[row] && problem.table.selected(row)) rows.push_back(row);
  }
  on_rows_done(problem.binding.selected.count - rows.size());
  if (rows.empty()) return;
  const CurveDraws curve(problem, observation.whole_curve(), {draws, found}, workers);
  curve.for_each_chunk(
      {rows.size(), 0, rows.data()}, [&](const simd::Rows& chunk, const auto& moments) {
        for (std::size_t i = 0; i < chunk.count; ++i) {
          std::tie(results.curve[chunk[i]], results.curve_sd[chunk[i]]) = moments.mean_and_sd(i);
        }
        on_rows_done(chunk.count);
      });
}

}  // namespace

std::vector<double> observed_values(const Problem& problem, const Observation& observation,
                                    const Workers& workers) {
  const graph::Program program =
      compile(*problem.definition.graph, {.rows = {{0, observation.observed}}});
  const DrawBatches no_draws({}, 1, 1);
  std::vector<double> values(problem.table.rows());
  for_each_chunk({values.size()}, chunk_rows, chunk_rows, workers, [&](const simd::Rows& chunk) {
    average(program, problem.binding.data, chunk, no_draws, 1, std::array{&values}, workers);
  });
  return values;
}

void name_rows(const Problem& problem, const Observation& observation, RowEstimates& results) {
  const Table::Member member = problem.table.member_at(problem.rows_of(observation.plate)[0]);
  results.observation = observation.name;
  results.first_row = member.first;
  results.rows = member.rows;
}

RowEstimates row_results(const Problem& problem, std::size_t observation, DrawColumns draws,
                         RowEstimates found, const Workers& workers, const RowsDone& on_rows_done,
                         const RowSummer& summer) {
  const Observation& described = problem.definition.observations[observation];
  const std::size_t rows = problem.table.rows();
  RowEstimates results = std::move(found);
  name_rows(problem, described, results);
  for (auto* list :
       {&results.curve, &results.curve_sd, &results.residual, &results.outlier_probability}) {
    list->resize(rows);
  }
  if (described.processes.empty()) {
    average_curve(problem, described, draws, results, workers, on_rows_done, summer);
  } else {
    average_process(problem, described, draws, results, workers, on_rows_done);
  }
  results.residual = std::vector<double>();  // So that a long table never holds both.
  results.residual = observed_values(problem, described, workers);
  const std::vector<bool> has_curve = problem.rows_with(described.whole_curve().expressions());
  for (std::size_t row = 0; row < rows; ++row) {
    if (!has_curve[row] || !problem.table.selected(row)) {
      results.curve[row] = results.curve_sd[row] = Estimate::unknown;
    }
    results.residual[row] -= results.curve[row];
    if (problem.binding.known_outlier[row]) results.outlier_probability[row] = 1;
    if (!problem.binding.usable[observation][row]) {
      results.residual[row] = results.outlier_probability[row] = Estimate::unknown;
    }
  }
  return results;
}

}  // namespace inlier::model
