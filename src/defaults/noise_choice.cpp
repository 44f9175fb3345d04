#include "defaults/noise_choice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "defaults/formula.hpp"
#include "graph/slopes.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier::defaults {
namespace {

// The zero of a logarithm depends on the unit, so noise cannot be proportional to one.
bool is_logarithm(graph::Expr response) {
  const graph::Graph& graph = response.graph();
  return std::ranges::any_of(graph.reachable(std::span(&response, 1)), [&](graph::Id id) {
    return graph[id].op == graph::Op::log || graph[id].op == graph::Op::log10;
  });
}

}  // namespace

Noise* NoiseChooser::find_noise(const rough::Curves::Part& part) const {
  const auto found = std::ranges::find(noises_, part.observation->plate, &Noise::observation);
  return found == noises_.end() ? nullptr : &*found;
}

void NoiseChooser::allow_growth(rough::Curves& curves) const {
  for (rough::Curves::Part& part : curves.parts) {
    const Noise* noise = find_noise(part);
    // The few rows at the bottom of a transit could be given any noise.
    const bool dips =
        std::ranges::any_of(curves.problem.definition.shapes, [&](const model::ShapeUse& use) {
          return use.name == "transit" && reads(part.curve, use.value);
        });
    const bool is_free = noise != nullptr && !dips && !is_logarithm(part.observation->observed) &&
                         choices_.weights.empty() &&
                         !(misfits_.contains(noise->observation) &&
                           misfits_.at(noise->observation).needs_least_squares);
    part.may_grow = part.observation->processes.empty() && (part.may_grow || is_free);
  }
}

// Default noise about a curve that least squares sees the whole of.
Noise* NoiseChooser::find_plain_noise(const rough::RoughFit& fit, std::size_t part) const {
  const model::Observation& observation = *fit.sample.curves->parts[part].observation;
  const bool is_plain = observation.processes.empty() && observation.measured.empty() &&
                        !fit.exact && !fit.sample.curves->ties_vectors;
  return is_plain ? find_noise(fit.sample.curves->parts[part]) : nullptr;
}

bool NoiseChooser::choose_families(const rough::RoughFit& fit) {
  bool has_changed = false;
  for (std::size_t part = 0; part < fit.sample.segments.size(); ++part) {
    Noise* noise = find_plain_noise(fit, part);
    if (noise == nullptr || noise->error || draft_.has_taken(noise->prefix + "scatter") ||
        !choices_.weights.empty() || fit.sample.curves->parts[part].observation->limits.any() ||
        choices_.outliers == Outliers::above || choices_.outliers == Outliers::below) {
      continue;
    }
    const Family family = choose_family(fit, part, workers_);
    has_changed = has_changed || family != Family::normal;
    // A line leaves the range of a probability, and so keeps least squares.
    if (family == Family::binary && fit.sample.curves->size() == fit.sample.curves->linear) {
      noise->outliers = Outliers::none;
    } else {
      noise->family = family;
    }
  }
  return has_changed;
}

bool NoiseChooser::find_misfits(const rough::RoughFit& fit) {
  for (std::size_t part = 0; may_temper_ && part < fit.sample.segments.size(); ++part) {
    Noise* noise = find_plain_noise(fit, part);
    const std::optional<Misfit> misfit =
        noise == nullptr || noise->family == Family::binary
            ? std::nullopt
            : find_misfit(fit, part, /*may_list_rows=*/!draft_.has_taken("row"), workers_);
    if (!misfit) continue;
    misfits_[noise->observation] = *misfit;
    noise->family = Family::normal;
    noise->trusted_condition = misfit->trusted_condition;
    if (misfit->isolated_rows.empty() && !draft_.has_taken(noise->prefix + "fraction"))
      noise->outliers = Outliers::none;
    // Scatter in quadrature would swamp the errors, and least squares keeps their proportions.
    if (misfit->needs_least_squares && noise->error && !draft_.has_taken(noise->prefix + "scatter"))
      noise->scales_errors = std::exchange(noise->scatter, false);
  }
  return !misfits_.empty();
}

double NoiseChooser::compute_weight(const rough::RoughFit& fit, std::size_t part) const {
  const auto misfit = misfits_.find(fit.sample.curves->parts[part].observation->plate.value_or(0));
  return misfit == misfits_.end() ? 1
                                  : compute_likelihood_weight(misfit->second, fit, part, workers_);
}

void NoiseChooser::temper_misfits(const rough::RoughFit& fit, rough::Curves& curves) {
  for (std::size_t part = 0; part < curves.parts.size(); ++part) {
    if (Noise* noise = find_noise(curves.parts[part])) {
      const double scale = fit.solutions.front().scales.at(part);
      if (noise->scales_errors) noise->error_excess = std::sqrt(std::max(scale * scale - 1, 0.01));
      curves.parts[part].weight = noise->weight = compute_weight(fit, part);
    }
  }
}

void NoiseChooser::finish(Noise& noise, const model::Observation& observation,
                          const NoiseSize& size, Verdict& verdict) const {
  // Below this probability the variance function would cost more precision than it could gain.
  constexpr double min_growth_probability = 0.15;
  const bool is_requested =
      draft_.has_taken(noise.prefix + "power") || draft_.has_taken(noise.prefix + "floor");
  if (choices_.weights.empty() && !noise.error && noise.family == Family::normal &&
      (size.growth_probability > min_growth_probability || is_requested)) {
    noise.growth = Noise::Growth{};
  }
  if (noise.growth && noise.growth->level.empty()) {
    noise.growth->typical = size.typical_curve;
  }
  if (noise.growth && size.floor > size.smallest / 10) noise.least_sd = size.floor;
  noise.largest_count = std::max(size.largest_curve, 1.0);
  if (noise.weight < 1) {
    add_diagnostic(
        verdict, misfits_.at(noise.observation).needs_least_squares ? "misfit" : "shared_offsets",
        {{"observation", in_quotes(observation.name)}, {"factor", 1 / std::sqrt(noise.weight)}});
  }
  if (!noise.tie) return;
  // Across a wide gap the tied rows still say that the curve is near their value.
  auto& [value, threshold, count] = *noise.tie;
  const double reach = 3 * std::sqrt(size.variance_function.compute_variances(
                               rough::Array::Constant(1, threshold), rough::Array::Zero(1))[0]);
  if (may_temper_ && reach > 0) threshold = std::clamp(threshold, value - reach, value + reach);
  add_diagnostic(verdict, "tied_values",
                 {{"observation", in_quotes(observation.name)},
                  {"value", value + 0.0},
                  {"count", static_cast<double>(count)},
                  {"side", threshold > value ? "below" : "above"},
                  {"threshold", rounded(threshold, std::abs(threshold - value) / 30)}});
}

}  // namespace inlier::defaults
