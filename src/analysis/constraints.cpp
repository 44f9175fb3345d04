#include "analysis/constraints.hpp"

#include <algorithm>
#include <cmath>

#include "model/dependencies.hpp"
#include "model/linearity.hpp"
#include "rough/statistics.hpp"
#include "simd/sort.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace inlier {

std::string_view to_string(Constraint constraint) {
  constexpr std::array names = {"two_sided", "lower_limit", "upper_limit", "none"};
  return names.at(static_cast<std::size_t>(constraint));
}

namespace analysis {
namespace {

using Ends = std::array<bool, 2>;

// The prior mass beyond the posterior's 2% point, over that beyond its 20% point, is 0.1 if the
// likelihood is level at that end, and 0.17 if the prior cuts it 1.6 standard deviations out.
constexpr double max_open_tail_ratio = 0.16;
// The same for the 10% point and the median, which are at hand, rules most parameters out.
constexpr double max_open_bulk_ratio = 0.4;
// A quantity that follows an open parameter this closely in rank shares its open end.
constexpr double min_inherited_correlation = 0.85;
// Beyond this many pairs of them, none does.
constexpr std::size_t max_correlated_pairs = 4096;

double get_fixed_value(graph::Expr value) {
  return value ? value.number().value_or(Estimate::unknown) : Estimate::unknown;
}

// Under an improper prior the distance to the bound stands for the mass.
double compute_tail_mass(const model::Unknown& unknown, double value, bool is_upper) {
  const graph::Distribution& prior = *unknown.cases.front().prior;
  if (!prior.proper()) {
    return std::abs(value - get_fixed_value(is_upper ? prior.support().high : prior.support().low));
  }
  const graph::Expr point = unknown.leaf.constant(value);
  return std::exp(get_fixed_value(is_upper ? prior.log_survival(point) : prior.log_cdf(point)));
}

bool is_end_open(const model::Unknown& unknown, const Estimate& estimate,
                 std::span<const double> draws, bool is_upper) {
  const auto get_mass = [&](double value) { return compute_tail_mass(unknown, value, is_upper); };
  if (!(get_mass(is_upper ? estimate.q90 : estimate.q10) <
        max_open_bulk_ratio * get_mass(estimate.median))) {
    return false;
  }
  const auto get_tail_mass = [&](double share) {
    const double rank = (is_upper ? 1 - share : share) * static_cast<double>(draws.size() - 1);
    return get_mass(
        rough::nth_smallest(rough::Array::Map(draws.data(), std::ssize(draws)), std::lround(rank)));
  };
  return get_tail_mass(0.02) < max_open_tail_ratio * get_tail_mass(0.2);
}

rough::Vector compute_normalised_ranks(std::span<const double> draws) {
  rough::Vector ranks(std::ssize(draws));
  double rank = -0.5 * static_cast<double>(draws.size() - 1);
  for (const std::uint32_t draw : simd::ascending_order(draws)) ranks[draw] = rank++;
  return ranks.normalized();
}

// The amplitude of a decay that is too slow to see is as open as its time constant.
void inherit_open_ends(std::span<const std::size_t> sources, model::DrawColumns draws,
                       std::span<const Estimate> estimates, std::vector<Ends>& ends) {
  if (sources.size() * estimates.size() > max_correlated_pairs) return;
  const std::vector<Ends> direct = ends;
  for (const std::size_t source : sources) {
    const rough::Vector ranks = compute_normalised_ranks(draws[source]);
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      if (!(estimates[i].sd > 0) || direct[i] != Ends{}) continue;
      const double correlation = ranks.dot(compute_normalised_ranks(draws[i]));
      if (std::abs(correlation) < min_inherited_correlation) continue;
      // If the prior's bound is what stops it, its tail on that side is the long one.
      const Estimate& estimate = estimates[i];
      for (const bool is_upper : {false, true}) {
        const bool is_long =
            (estimate.q90 - estimate.median > 2 * (estimate.median - estimate.q10)) == is_upper &&
            (estimate.median - estimate.q10 > 2 * (estimate.q90 - estimate.median)) != is_upper;
        const bool is_open = direct[source].at((correlation > 0) == is_upper ? 1 : 0);
        if (is_open && (is_long || direct[source] == Ends{true, true}))
          ends[i].at(is_upper ? 1 : 0) = true;
      }
    }
  }
}

// Zero is no choice of the prior's, so a parameter that may be zero gets no note.
bool report_open_ends(const model::Unknown& unknown, const Estimate& estimate, Ends ends,
                      Verdict& verdict) {
  const graph::Support support = unknown.cases.front().prior->support();
  const double bound = get_fixed_value(ends[1] ? support.high : support.low);
  if (ends == Ends{true, true}) {
    if (!support.low || !support.high) return false;
    add_diagnostic(verdict, "unconstrained_parameter", {{"parameter", printable(estimate.name)}});
    return true;
  }
  if (!std::isfinite(bound) || bound == 0) return false;
  add_diagnostic(verdict, "one_sided_parameter",
                 {{"parameter", printable(estimate.name)},
                  {"limit", ends[1] ? "a lower" : "an upper"},
                  {"bound", bound}});
  return true;
}

}  // namespace

Verdict assign_constraints(const model::Problem& problem, model::DrawColumns draws,
                           const OpenEnds& known_open_ends, std::span<Estimate> estimates) {
  const model::Definition& definition = problem.definition;
  const std::set<std::size_t> of_curves = dependencies(definition, curves_of(definition)).unknowns;
  Verdict verdict;
  std::vector<Ends> ends(estimates.size());
  std::vector<std::size_t> sources;
  for (const model::Block& block : problem.binding.blocks) {
    const model::Unknown& unknown = definition.unknowns[block.unknown];
    // The ends of a turn are no ends.
    if (unknown.cases.size() > 1 ||
        std::ranges::contains(definition.angles, block.unknown, &model::Angle::unknown))
      continue;
    const bool is_in_curve = of_curves.contains(block.unknown) || definition.observations.empty();
    // Their bounds are nature's, and the data seldom say more.
    bool is_reported = std::ranges::any_of(definition.shapes, [&](const model::ShapeUse& use) {
      return use["q1"] == unknown.leaf || use["q2"] == unknown.leaf;
    });
    for (std::size_t i = block.first; i < block.first + block.size; ++i) {
      if (const auto known = known_open_ends.find(estimates[i].name);
          known != known_open_ends.end()) {
        ends[i] = known->second;
      }
      ends[i] = {ends[i][0] || is_end_open(unknown, estimates[i], draws[i], false),
                 ends[i][1] || is_end_open(unknown, estimates[i], draws[i], true)};
      if (ends[i] == Ends{} || !is_in_curve) continue;
      sources.push_back(i);
      is_reported = is_reported || report_open_ends(unknown, estimates[i], ends[i], verdict);
    }
  }
  inherit_open_ends(sources, draws, estimates, ends);
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    estimates[i].constraint = static_cast<Constraint>((ends[i][0] ? 2 : 0) + (ends[i][1] ? 1 : 0));
  }
  return verdict;
}

}  // namespace analysis
}  // namespace inlier
