#include "rough/periodogram.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "graph/program.hpp"
#include "model/row_probe.hpp"
#include "rough/statistics.hpp"
#include "simd/evaluator.hpp"

namespace inlier::rough {
namespace {

constexpr double radians_per_step = 1.5;  // Across the whole table.
constexpr double most_trials = 2e6;
constexpr double most_row_steps = 5e8;
constexpr std::size_t steps_per_task = 4096;
constexpr std::size_t rows_for_spacing = 24;

// Places among `count` rows, in ascending order.
std::vector<std::uint32_t> some_of(std::size_t count, std::size_t most, sampling::Random& random) {
  std::vector<std::uint32_t> chosen(std::min(count, most));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = static_cast<std::uint32_t>(count <= most ? i : random() % count);
  }
  std::ranges::sort(chosen);
  chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
  return chosen;
}

// How far the rows' phases drift apart between each two neighbouring values.
std::vector<double> drifts(model::RowProbe& probe, graph::Expr argument,
                           std::span<const std::uint32_t> rows, double& parameter,
                           std::span<const double> values) {
  std::vector<double> before(rows.size());
  std::vector<double> changes(rows.size());
  std::vector<double> found;
  for (const double value : values) {
    parameter = value;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      probe.move_to(rows[i]);
      changes[i] = probe[argument] - std::exchange(before[i], probe[argument]);
    }
    const auto [least, most] = std::ranges::minmax(changes);
    found.push_back(std::isfinite(most - least) ? most - least : 0);
  }
  found.erase(found.begin());
  return found;
}

// Over the limit, the intervals with the most cycles are thinned and the others kept whole.
std::vector<double> grid(std::span<const double> values, std::span<const double> drifts,
                         bool& complete) {
  const auto steps_within = [&](double cap) {
    double steps = 0;
    for (const double drift : drifts) steps += std::min(drift / radians_per_step, cap);
    return steps;
  };
  double cap = most_trials;
  while (steps_within(cap) >= most_trials) {
    cap /= 2;
    complete = false;
  }
  std::vector<double> points;
  double next = 0;
  for (std::size_t i = 0; i < drifts.size(); ++i) {
    const double steps = std::min(drifts[i] / radians_per_step, cap);
    while (next < steps) points.push_back(std::lerp(values[i], values[i + 1], next++ / steps));
    next -= steps;
  }
  return points;
}

// Centred, with outliers drawn in to five median deviations.
void tame(std::vector<double>& column, std::span<const std::uint32_t> rows) {
  const Array values = Array::Map(column.data(), std::ssize(column))(rows);
  const double centre = median(values);
  const double deviation = median((values - centre).abs());
  double mean = 0;
  for (const std::uint32_t row : rows) {
    column[row] = deviation > 0 ? std::clamp(column[row] - centre, -5 * deviation, 5 * deviation)
                                : column[row];
    mean += column[row] / static_cast<double>(rows.size());
  }
  for (const std::uint32_t row : rows) column[row] -= mean;
}

std::vector<double> powers(const model::Problem& problem, graph::Expr argument, simd::Data data,
                           std::span<const double> signal, std::span<const double> parameters,
                           std::size_t coordinate, std::span<const double> points,
                           const Workers& workers) {
  graph::Graph& graph = *problem.definition.graph;
  const graph::Expr weight = graph.leaf(graph::Op::column, data.columns.size());
  data.columns.push_back(signal);
  const graph::Expr power = square(sum(0, weight * build(graph::Op::sin, argument))) +
                            square(sum(0, weight * build(graph::Op::cos, argument)));
  const std::size_t width = simd::chosen_instruction_set().lanes;
  const simd::BoundProgram program = simd::bind(compile(graph, {.values = {power}}), data, width);
  std::vector<double> found(points.size());
  const auto nanoseconds = static_cast<double>(4 * steps_per_task * data.plates.front().count);
  workers.for_each((points.size() + steps_per_task - 1) / steps_per_task, nanoseconds,
                   [&](std::size_t task) {
                     simd::Evaluator evaluator(program, workers);
                     std::vector<double> positions;
                     for (const double value : parameters)
                       positions.insert(positions.end(), width, value);
                     const std::size_t end = std::min(points.size(), (task + 1) * steps_per_task);
                     for (std::size_t first = task * steps_per_task; first < end; first += width) {
                       const std::size_t count = std::min(width, end - first);
                       std::copy_n(&points[first], count, &positions[coordinate * width]);
                       evaluator.run(positions.data());
                       std::ranges::copy(evaluator.value(0).first(count), &found[first]);
                     }
                   });
  return found;
}

}  // namespace

Periodogram periodogram(const model::Problem& problem, Sweep sweep, sampling::Random& random,
                        const Workers& workers) {
  Periodogram result;
  std::erase_if(sweep.values, [](double value) { return !std::isfinite(value); });
  if (sweep.values.empty()) return result;
  std::ranges::sort(sweep.values);
  const simd::Rows& all = sweep.rows;
  model::RowProbe probe(*problem.definition.graph, std::span(&sweep.argument, 1),
                        problem.binding.data, sweep.parameters);
  std::vector<std::uint32_t> rows = some_of(all.count, rows_for_spacing, random);
  rows.insert(rows.end(), {0, static_cast<std::uint32_t>(all.count - 1)});
  for (std::uint32_t& row : rows) row = static_cast<std::uint32_t>(all[row]);
  const std::vector<double> points =
      grid(sweep.values,
           drifts(probe, sweep.argument, rows, sweep.parameters[sweep.coordinate], sweep.values),
           result.complete);

  const double affordable = most_row_steps / static_cast<double>(points.size() + 1);
  rows =
      some_of(all.count, std::min(static_cast<std::size_t>(affordable), sweep.most_rows), random);
  std::vector<double> column(problem.table.rows());
  for (std::uint32_t& row : rows) {
    const double signal = sweep.signal(row);
    row = static_cast<std::uint32_t>(all[row]);
    column[row] = std::isfinite(signal) ? signal : 0;
  }
  tame(column, rows);
  simd::Data data = problem.binding.data;
  data.plates = {{rows.size(), 0, rows.data()}};
  const std::vector<double> power = powers(problem, sweep.argument, data, column, sweep.parameters,
                                           sweep.coordinate, points, workers);

  std::multimap<double, double, std::greater<>> peaks;
  for (std::size_t i = 1; i + 1 < power.size(); ++i) {
    const bool high = peaks.size() < sweep.most_peaks || power[i] > peaks.rbegin()->first;
    if (high && power[i] > power[i - 1] && power[i] >= power[i + 1])
      peaks.emplace(power[i], points[i]);
    if (peaks.size() > sweep.most_peaks) peaks.erase(std::prev(peaks.end()));
  }
  for (const auto& peak : peaks) result.peaks.push_back(peak.second);
  return result;
}

}  // namespace inlier::rough
