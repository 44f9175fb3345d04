#include "report/places.hpp"

#include <algorithm>
#include <cmath>

#include "figure/view.hpp"
#include "fit/new_rows.hpp"

namespace inlier::report {
namespace {

using figure::Curve;
using figure::Range;
using figure::Scene;

// A short stretch, for a group whose rows have one x.
Range around(double x, Range extent, bool log) {
  const double reach = x == 0 ? 0.5 : 0.05 * std::abs(x);
  if (extent.span() == 0) return {x - reach, x + reach};
  const figure::Axis axis{extent.low, extent.high, log};
  return {axis.value_at(axis.fraction(x) - 0.025), axis.value_at(axis.fraction(x) + 0.025)};
}

}  // namespace

void Places::add_input(const Column& source, std::span<const std::uint32_t> row_of_group) {
  Column column{.name = source.name, .words = source.words};
  for (const std::size_t own : group) {
    column.numbers.push_back(source.numbers[row_of_group[own]]);
    column.word_ids.push_back(source.word_id(row_of_group[own]));
  }
  inputs.add(std::move(column));
}

Prediction Places::predict(const Subject& subject, const Plan& plan, const fitting::Drawn& drawn,
                           const fitting::Extent& extent, int draws) const {
  const PredictOptions options{.observation = plan.observation->name,
                               .draws = draws,
                               .seed = subject.fit.seed,
                               .threads = subject.options.threads,
                               .interrupt = subject.interrupt};
  return rows.empty() ? predict_new(drawn, inputs, options, extent)
                      : predict_rows(drawn, {rows.size(), 0, rows.data()}, options, extent);
}

std::vector<double> Places::part(std::span<const double> values, std::size_t own) const {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (group[i] == own) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return x[i]; });
  std::vector<double> picked;
  for (const std::size_t i : order) picked.push_back(values[i]);
  return picked;
}

std::vector<Curve> Places::curves(const Prediction& found) const {
  std::vector<Curve> all;
  for (std::size_t i = 0; i < groups; ++i) {
    all.push_back({part(x, i), part(found.mean, i), part(found.low, i), part(found.high, i),
                   part(found.new_low, i), part(found.new_high, i)});
    for (const std::vector<double>& draw : found.draws) all.back().draws.push_back(part(draw, i));
  }
  return all;
}

Places on_grid(const Subject& subject, const Staged& staged, std::size_t count) {
  const auto& [plan, scene] = staged;
  const Range extent = figure::x_extent(scene);
  std::vector<Range> ranges(groups_in(scene));
  // A group of known outliers alone has no parameters of its own, and so no curve.
  std::vector<bool> fitted(ranges.size());
  for (std::size_t row = 0; row < scene.x.size(); ++row) {
    if (!std::isnan(scene.y[row]) && !subject.problem.binding.known_outlier[row]) {
      fitted[scene.group_of(row)] = true;
    }
    if (!scene.has(row) || (scene.across.log && scene.x[row] <= 0)) continue;
    ranges[scene.group_of(row)].include(std::clamp(scene.x[row], extent.low, extent.high));
  }
  Places places{.groups = ranges.size()};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!fitted[i]) continue;
    Range range = ranges[i].empty() ? extent : ranges[i];
    if (range.span() == 0) range = around(range.low, extent, scene.across.log);
    places.x.append_range(figure::steps_over(range, count, scene.across.log));
    places.group.resize(places.x.size(), i);
  }
  places.inputs.add(plan.x == nullptr ? "" : plan.x->name, places.x);
  const Table& table = subject.problem.table;
  for (const std::size_t index : plan.grouping) {
    places.add_input(table.column(index), plan.first_rows);
  }
  // A new point has the typical error of its own group.
  for (const std::size_t index : plan.noise_columns) {
    if (scene.group.empty() || places.groups > most_detailed_groups) break;
    std::vector<std::uint32_t> rows;
    for (std::size_t i = 0; i < places.groups; ++i) {
      std::vector<bool> members(table.rows());
      for (std::size_t row = 0; row < members.size(); ++row) {
        members[row] = !std::isnan(scene.y[row]) && scene.group[row] == i;
      }
      rows.push_back(static_cast<std::uint32_t>(fitting::typical_row(
          table.column(index),
          fitting::rows_with_all(table, members,
                                 {plan.noise_columns.begin(), plan.noise_columns.end()}),
          /*is_label=*/false)));
    }
    places.add_input(table.column(index), rows);
  }
  return places;
}

Places on_rows(const Scene& scene, std::size_t wanted) {
  Places places{.groups = groups_in(scene)};
  const double share = static_cast<double>(wanted) / static_cast<double>(scene.count);
  for (std::size_t row = 0; row < scene.x.size(); ++row) {
    if (!scene.has(row) || (model::spread_uniform(row) > share && !places.rows.empty())) continue;
    places.rows.push_back(static_cast<std::uint32_t>(row));
    places.x.push_back(scene.x[row]);
    places.group.push_back(scene.group_of(row));
  }
  return places;
}

}  // namespace inlier::report
