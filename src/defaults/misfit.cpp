#include "defaults/misfit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "defaults/formula.hpp"
#include "defaults/row_lists.hpp"
#include "graph/special.hpp"
#include "model/coordinates.hpp"
#include "model/levels.hpp"
#include "rough/dependence.hpp"
#include "simd/sort.hpp"

namespace inlier::defaults {
namespace {

using rough::Array;
using rough::Index;
using Indices = std::vector<Index>;
using Mask = Eigen::ArrayX<bool>;

struct MisfitOptions {
  /// A residual beyond this many standard deviations may be an outlier, and is clipped to it.
  double large_residual = 3;
  /// The largest step between neighbours, over the largest residual, was at most 0.45 on five real
  /// misfits and at least 0.73 on five tables with outliers.
  double max_smooth_step = 0.6;
  /// Replicates that agree vouch for each other, up to this many times the usual offset of a level.
  double max_shared_offset = 10;
  /// Prior odds against independent residuals. Replicates usually share a preparation, and a few
  /// levels can seldom show that they do not.
  double serial_odds = 0.03;
  double shared_odds = 3;
  /// The chance below which large residuals sit on the curve's narrow features by no accident.
  double feature_significance = 0.01;
  Index feature_half_width = 10;        ///< In distinct values of the input.
  std::size_t max_trusted_ranges = 50;  ///< Each is written into the model.
  std::size_t max_rows = 200'000;
  std::size_t max_inputs = 6;
};
constexpr MisfitOptions misfit_options;

// By table row, the group of the curve's first vector. Empty if it has no vector.
std::vector<std::uint32_t> find_groups(const rough::Curves& curves, std::size_t part) {
  for (const std::size_t index : curves.parts[part].unknowns) {
    const model::Unknown& unknown = curves.problem.definition.unknowns[index];
    if (!unknown.is_vector()) continue;
    // The rows of another observation may lack the label.
    const std::size_t observation = curves.parts[part].observation->plate.value_or(0);
    return model::find_levels(curves.problem.table, unknown.grouping,
                              curves.problem.binding.usable[observation])
        .of_row;
  }
  return {};
}

/// One part's rows at the best solution, in ascending order of one input. If there are `groups`,
/// each is a series of its own, and they lie end to end.
struct OrderedRows {
  OrderedRows(const rough::RoughFit& fit, std::size_t part, std::size_t source,
              std::span<const std::uint32_t> groups, const Workers& workers) {
    const rough::Curves& curves = *fit.sample.curves;
    const rough::Sample sample(curves,
                               rough::thinned(all_rows(curves), misfit_options.max_rows, 0));
    const rough::Sample::Segment& segment = sample.segments[part];
    rough::Slopes slopes(sample, workers);
    const graph::Expr leaf = curves.problem.definition.graph->leaf(graph::Op::column, source);
    Array values = rough::values_at(curves.problem, leaf, sample.rows_of(part));
    if (!slopes.move_to(fit.solutions.front().position) || !values.allFinite()) return;
    span = values.maxCoeff() - values.minCoeff();
    for (Index i = 0; i < values.size() && !groups.empty(); ++i)
      values[i] += group_spacing * span * groups[sample.rows[part][static_cast<std::size_t>(i)]];
    Indices order;
    for (const std::uint32_t i : simd::ascending_order(sampling::as_span(values))) {
      order.push_back(segment.begin + i);
      rows.push_back(sample.rows[part][i]);
    }
    input.resize(values.size());
    for (Index i = 0; i < input.size(); ++i) {
      input[i] = values[order[static_cast<std::size_t>(i)] - segment.begin];
      if (i == 0 || input[i] - input[i - 1] > 2 * span)
        series_starts.push_back(std::ssize(level_starts));
      if (i == 0 || input[i] != input[i - 1]) level_starts.push_back(i);
    }
    series_starts.push_back(std::ssize(level_starts));
    level_starts.push_back(input.size());
    curve = slopes.curve(order);
    residuals = sample.observed(order) - curve;
    sds = fit.variance_functions[part].compute_variances(curve, sample.errors(order)).sqrt();
    if (segment.part->only_error) sds *= fit.solutions.front().scales.at(part);
    jacobian = slopes.by_slot(order, Eigen::indexing::all);
    jacobian = jacobian.array().isFinite().select(jacobian, 0);
  }

  [[nodiscard]] Index get_level_count() const { return std::ssize(level_starts) - 1; }
  [[nodiscard]] Index get_start(Index level) const {
    return level_starts[static_cast<std::size_t>(level)];
  }
  [[nodiscard]] Index get_size(Index level) const {
    return get_start(level + 1) - get_start(level);
  }
  [[nodiscard]] Mask find_large_residuals() const {
    return residuals.abs() > misfit_options.large_residual * sds;
  }

  [[nodiscard]] rough::Dependence estimate_dependence(const Mask& excluded,
                                                      double max_residual) const {
    Indices kept;
    for (Index i = 0; i < input.size(); ++i) {
      if (!excluded[i]) kept.push_back(i);
    }
    const Array weights = sds(kept).inverse();
    return rough::estimate_dependence(
        input(kept), span, weights.matrix().asDiagonal() * jacobian(kept, Eigen::indexing::all),
        (weights * residuals(kept)).min(max_residual).max(-max_residual));
  }

  /// In spans of the input, which is too far for any correlation.
  static constexpr double group_spacing = 100;

  std::vector<std::uint32_t> rows;  ///< Empty if the input is not finite.
  Indices level_starts;             ///< Of each distinct value of the input, and then the end.
  Indices series_starts;            ///< The first level of each series, and then the end.
  double span = 0;                  ///< Of the input within the widest series.
  Array input;
  Array curve;
  Array residuals;
  Array sds;
  rough::Matrix jacobian;
};

bool is_abrupt(double value, double neighbour) {
  return std::abs(value - neighbour) >
         misfit_options.max_smooth_step * std::max(std::abs(value), std::abs(neighbour));
}

// Of two middle values, the one nearer to zero.
double find_central_residual(const Array& residuals) {
  const double low = rough::nth_smallest(residuals, (residuals.size() - 1) / 2);
  const double high = rough::median(residuals);
  return std::abs(low) < std::abs(high) ? low : high;
}

// `levels` have these `centres`. A run is of large residuals of one sign.
void mark_abrupt_runs(const OrderedRows& data, const Indices& levels, const Array& centres,
                      Mask& isolated) {
  const double usual_offset = rough::spread(centres);
  const auto get_side = [&](std::size_t i) {
    const double limit = misfit_options.large_residual * data.sds[data.get_start(levels[i])];
    return std::abs(centres[levels[i]]) > limit ? std::copysign(1, centres[levels[i]]) : 0;
  };
  for (std::size_t first = 0, end = 1; first < levels.size(); first = end++) {
    if (get_side(first) == 0) continue;
    while (end < levels.size() && get_side(end) == get_side(first)) ++end;
    double peak = 0;
    double step = 0;
    for (std::size_t i = first; i < end; ++i) peak = std::max(peak, std::abs(centres[levels[i]]));
    for (std::size_t i = std::max<std::size_t>(first, 1); i < std::min(end + 1, levels.size());
         ++i) {
      step = std::max(step, std::abs(centres[levels[i]] - centres[levels[i - 1]]));
    }
    for (std::size_t i = first; i < end && step > misfit_options.max_smooth_step * peak; ++i) {
      const Index start = data.get_start(levels[i]);
      const Index size = data.get_size(levels[i]);
      const double limit =
          misfit_options.max_shared_offset * std::max(data.sds[start], usual_offset);
      if (size == 1 || std::abs(centres[levels[i]]) > limit) isolated.segment(start, size) = true;
    }
  }
}

// Large residuals that disagree with their replicates, with both neighbours, or as a run with
// abrupt edges.
Mask find_isolated_rows(const OrderedRows& data) {
  const Index count = data.get_level_count();
  const Mask is_large = data.find_large_residuals();
  Mask isolated = Mask::Constant(is_large.size(), false);
  if (!is_large.any()) return isolated;
  Array centres(count);
  for (Index level = 0; level < count; ++level) {
    const Index start = data.get_start(level);
    const Index size = data.get_size(level);
    centres[level] = size == 1 ? data.residuals[start]
                               : find_central_residual(data.residuals.segment(start, size));
    for (Index i = start; i < start + size; ++i)
      isolated[i] = is_large[i] && is_abrupt(data.residuals[i], centres[level]);
  }
  Indices remaining;
  for (Index level = 0; level < count; ++level) {
    const Index start = data.get_start(level);
    const bool is_spike = is_large[start] && data.get_size(level) == 1 &&
                          (level == 0 || is_abrupt(centres[level], centres[level - 1])) &&
                          (level + 1 == count || is_abrupt(centres[level], centres[level + 1]));
    if (is_spike)
      isolated[start] = true;
    else
      remaining.push_back(level);
  }
  mark_abrupt_runs(data, remaining, centres, isolated);
  return isolated;
}

// By row, the height of any peak or dip of the curve that is only a few rows wide.
Array measure_narrow_features(const OrderedRows& data) {
  const Array levels = Array::NullaryExpr(
      data.get_level_count(), [&](Index level) { return data.curve[data.get_start(level)]; });
  Array heights = Array::Zero(data.input.size());
  for (const auto [first, end] : std::views::pairwise(data.series_starts)) {
    for (Index level = first + 1; level + 1 < end; ++level) {
      // A running median follows any monotone curve exactly.
      const Index reach =
          std::min({misfit_options.feature_half_width, level - first, end - 1 - level});
      const double peak =
          levels[level] - rough::median(levels.segment(level - reach, 2 * reach + 1));
      const Index start = data.get_start(level - 1);
      auto near = heights.segment(start, data.get_start(level + 2) - start);
      near = near.max(std::abs(peak));
    }
  }
  return heights;
}

// A narrow feature misfits too abruptly for its neighbours to tell. Outliers, though, have no
// reason to gather on it. Gives the large residuals that do, if they are smaller than the feature.
Mask find_misfitted_features(const OrderedRows& data) {
  const Mask is_large = data.find_large_residuals();
  Mask none = Mask::Constant(is_large.size(), false);
  if (is_large.count() < 2) return none;
  const Array heights = measure_narrow_features(data);
  const Mask on_feature = heights > misfit_options.large_residual * data.sds;
  const Mask found = on_feature && is_large && data.residuals.abs() < heights;
  const auto found_count = static_cast<double>(found.count());
  const double log_chance = graph::special::log_beta_p(
      found_count, static_cast<double>(is_large.count()) - found_count + 1,
      on_feature.cast<double>().mean());
  return found_count >= 2 && log_chance < std::log(misfit_options.feature_significance) ? found
                                                                                        : none;
}

// The ranges between isolated rows; if there are many, those with the largest residuals.
std::string format_trusted_ranges(const OrderedRows& data, const Mask& isolated,
                                  const std::string& input) {
  std::vector<std::pair<double, std::string>> ranges;
  const auto is_clear = [&](Index level) {
    return !isolated.segment(data.get_start(level), data.get_size(level)).any();
  };
  const auto format_edge = [&](Index row) {
    const double gap = data.input[row] - data.input[row - 1];
    return rounded(data.input[row] - gap / 2, gap / 3);
  };
  const Index count = data.get_level_count();
  for (Index first = 0, end = 1; first < count; first = end++) {
    if (!is_clear(first)) continue;
    while (end < count && is_clear(end)) ++end;
    const Index begin = data.get_start(first);
    const double peak = data.residuals.segment(begin, data.get_start(end) - begin).abs().maxCoeff();
    ranges.emplace_back(peak,
                        fmt::format("{}{}{}", first == 0 ? "" : format_edge(begin) + " < ", input,
                                    end == count ? "" : " < " + format_edge(data.get_start(end))));
  }
  if (ranges.size() > misfit_options.max_trusted_ranges) {
    std::ranges::stable_sort(ranges, std::greater());
    ranges.resize(misfit_options.max_trusted_ranges);
  }
  const auto conditions = ranges | std::views::values;
  return fmt::format("{}", fmt::join(conditions, " or "));
}

}  // namespace

std::optional<Misfit> find_misfit(const rough::RoughFit& fit, std::size_t part, bool may_list_rows,
                                  const Workers& workers) {
  const model::Problem& problem = fit.sample.curves->problem;
  const std::vector<std::size_t>& inputs = fit.sample.curves->parts[part].inputs;
  const bool is_linear = fit.sample.curves->size() == fit.sample.curves->linear;
  // Tempering only widens a linear curve's errors. It distorts any other's, and the scale
  // of a hierarchy, and so needs evidence there.
  const double shared_odds = inputs.size() == 1 && is_linear && !has_hierarchy(problem.definition)
                                 ? misfit_options.shared_odds
                                 : misfit_options.serial_odds;
  std::optional<Misfit> best;
  double best_log_odds = 0;
  const std::vector<std::uint32_t> groups = find_groups(*fit.sample.curves, part);
  for (const auto [source, is_within_groups] : std::views::cartesian_product(
           inputs | std::views::take(misfit_options.max_inputs), std::array{false, true})) {
    if (is_within_groups && groups.empty()) continue;
    const OrderedRows data(fit, part, source,
                           std::span(groups).first(is_within_groups ? groups.size() : 0), workers);
    const auto name = formula(problem.definition.graph->leaf(graph::Op::column, source),
                              problem.definition, problem.table);
    if (data.rows.empty() || !name) continue;
    const Mask on_features = find_misfitted_features(data);
    const Mask isolated = find_isolated_rows(data) && !on_features;
    const rough::Dependence dependence =
        data.estimate_dependence(isolated, misfit_options.large_residual);
    const double shared = dependence.shared.log_bayes_factor + std::log(shared_odds);
    const double serial = on_features.any() ? rough::infinity
                                            : dependence.serial.log_bayes_factor +
                                                  std::log(misfit_options.serial_odds);
    if (!(std::max(shared, serial) > best_log_odds)) continue;
    best_log_odds = std::max(shared, serial);
    best = {.is_serial = serial > shared,
            .column = problem.definition.columns[source].column,
            .is_within_groups = is_within_groups};
    for (Index i = 0; i < isolated.size(); ++i) {
      if (isolated[i]) best->isolated_rows.push_back(data.rows[static_cast<std::size_t>(i)]);
    }
    std::ranges::sort(best->isolated_rows);
    best->needs_least_squares = best->is_serial || !is_linear;
    if (!isolated.any()) continue;
    if (!is_within_groups) {
      best->trusted_condition = format_trusted_ranges(data, isolated, *name);
    } else if (may_list_rows && best->isolated_rows.size() <= max_listed_rows) {
      best->trusted_condition =
          fmt::format("not ({})", format_row_condition(best->isolated_rows, problem.table));
    }
  }
  return best;
}

double compute_likelihood_weight(const Misfit& misfit, const rough::RoughFit& fit, std::size_t part,
                                 const Workers& workers) {
  const std::vector<std::size_t>& inputs = fit.sample.curves->parts[part].inputs;
  const auto source = std::ranges::find(inputs, misfit.column, [&](std::size_t i) {
    return fit.sample.curves->problem.definition.columns[i].column;
  });
  const OrderedRows data(fit, part, *source,
                         misfit.is_within_groups ? find_groups(*fit.sample.curves, part)
                                                 : std::vector<std::uint32_t>(),
                         workers);
  if (data.rows.empty()) return 1;
  Mask is_outlier = data.find_large_residuals();
  for (Index i = 0; i < is_outlier.size(); ++i) {
    is_outlier[i] =
        is_outlier[i] &&
        std::ranges::binary_search(misfit.isolated_rows, data.rows[static_cast<std::size_t>(i)]);
  }
  const rough::Dependence dependence = data.estimate_dependence(is_outlier, rough::infinity);
  const double inflation =
      (misfit.is_serial ? dependence.serial : dependence.shared).variance_inflation;
  return inflation > 1 ? 1 / inflation : 1;
}

}  // namespace inlier::defaults
