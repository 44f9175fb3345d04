#include "rough/straightening.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "model/row_probe.hpp"
#include "rough/periods.hpp"
#include "rough/profile.hpp"
#include "rough/rotations.hpp"

namespace inlier::rough {
namespace {

// A wall this far down is met by about one trajectory in a million.
constexpr double distant_drop = 16;
// Below this ratio of its conditional to its marginal width, a transform bends a parameter's ridge.
constexpr double thin_ridge = 0.1;
constexpr Index most_anchors = 8;
// With fewer, the scatter keeps a heavy tail, which needs the logarithm.
constexpr double fewest_rows_for_knee = 4;
constexpr double weighty_cost = 5;

class Straightener {
 public:
  Straightener(const RoughFit& fit, const Workers& workers)
      : fit_(fit),
        curves_(*fit.sample.curves),
        best_(fit.solutions.front()),
        workers_(workers),
        descent_(fit.sample, workers) {
    const Triangle triangle = descent_.triangle(best_);
    root_ = triangle.root() / std::sqrt(weight_);
    lengths_ = triangle.factor().colwise().norm() * std::sqrt(weight_);
  }

  model::Straightening run(bool may_anchor) && {
    const std::vector<Role> roles = roles_of(curves_);
    for (Index i = 0; i < curves_.size(); ++i) {
      const Slot& slot = curves_.slot(i);
      const bool on_ridge = 1 / lengths_[i] < thin_ridge * root_.row(i).norm();
      // Such bounds only make Jeffreys's prior proper.
      if (i < curves_.linear && curves_.unknown(i).is_jeffreys && is_plain(i) &&
          slot.low == -slot.high && std::isfinite(slot.high)) {
        result_.distant.insert(slot.unknown);
        continue;
      }
      if (!on_ridge || !is_plain(i) || (std::isinf(slot.low) && std::isinf(slot.high))) continue;
      const auto role = std::ranges::find(roles, i, &Role::slot);
      if (role == roles.end() ? linear_is_distant(i) : is_distant(*role)) {
        result_.distant.insert(slot.unknown);
      }
    }
    if (may_anchor && is_bent() && curves_.linear <= most_anchors) add_anchors();
    return std::move(result_);
  }

 private:
  // A single parameter with fixed bounds, which no other's prior reads.
  [[nodiscard]] bool is_plain(Index slot) const {
    const model::Unknown& unknown = curves_.unknown(slot);
    const auto fixed = [](graph::Expr bound) { return !bound || bound.number(); };
    return !unknown.is_vector() && fixed(unknown.bounds().low) && fixed(unknown.bounds().high);
  }

  [[nodiscard]] bool has_children(Index slot) const {
    const model::Definition& definition = curves_.problem.definition;
    for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
      if (parents(definition, i).contains(curves_.slot(slot).unknown)) return true;
    }
    return false;
  }

  [[nodiscard]] bool linear_is_distant(Index slot) const {
    const double value = best_.position[slot];
    const double sds = std::min(value - curves_.slot(slot).low, curves_.slot(slot).high - value) /
                       root_.row(slot).norm();
    const double freedom = fit_.sample.segments.front().freedom;
    return 0.5 * freedom * std::log1p(sds * sds / freedom) > distant_drop;
  }

  [[nodiscard]] bool is_distant(const Role& role) const {
    const auto edges = edges_of(fit_.sample, best_, role, workers_,
                                {!curves_.unknown(role.slot).is_jeffreys, distant_drop});
    return std::min(edges[0].drop, edges[1].drop) > distant_drop;
  }

  // Whether the fit is far worse, two standard deviations along some axis, than it would be if the
  // curve were linear.
  bool is_bent() {
    const double at_best = (best_.weights * best_.residuals).square().sum();
    for (Index i = curves_.linear; i < curves_.size(); ++i) {
      for (const double sds : {-2, 2}) {
        if (!descent_.slopes().move_to(best_.position + sds * root_.col(i))) return true;
        if ((best_.weights * (fit_.sample.observed - descent_.slopes().curve)).square().sum() >
            at_best + 12 / weight_) {
          return true;
        }
      }
    }
    return false;
  }

  // The rows are the pivots of Gaussian elimination among the weighted factors.
  void add_anchors() {
    descent_.slopes().move_to(best_.position);
    Matrix factors =
        best_.weights.matrix().asDiagonal() * descent_.slopes().by_slot.leftCols(curves_.linear);
    for (Index i = 0; i < curves_.linear; ++i) {
      const Slot& slot = curves_.slot(i);
      const bool unbounded = std::isinf(slot.low) && std::isinf(slot.high);
      if (!is_plain(i) || has_children(i) || root_(i, i) == 0 ||
          (!unbounded && !result_.distant.contains(slot.unknown))) {
        continue;
      }
      Index row = 0;
      factors.col(i).cwiseAbs().maxCoeff(&row);
      std::size_t part = 0;
      while (row >= fit_.sample.segments[part].begin + fit_.sample.segments[part].count) ++part;
      const graph::Expr curve = model::at_row(
          curves_.parts[part].curve, curves_.problem.binding.data,
          fit_.sample.rows[part][static_cast<std::size_t>(row - fit_.sample.segments[part].begin)]);
      if (curve.varies(graph::by_row)) continue;
      result_.anchors.push_back({slot.unknown, curve});
      for (Index later = i + 1; later < curves_.linear; ++later) {
        factors.col(later) -= factors(row, later) / factors(row, i) * factors.col(i);
      }
    }
  }

  const RoughFit& fit_;
  const Curves& curves_;
  const Solution& best_;
  const Workers& workers_;
  Descent descent_;
  double weight_ = std::ranges::min(curves_.parts | std::views::transform(&Curves::Part::weight));
  Matrix root_;
  Vector lengths_;
  model::Straightening result_;
};

// So that a jump from one alias lands on the same part of another.
model::Straightening for_aliases(const RoughFit& fit) {
  const Curves& curves = *fit.sample.curves;
  model::Straightening found;
  for (const Frequency& frequency : frequencies_of(curves)) {
    const Slot& slot = curves.slot(frequency.slot);
    const auto has_room = [&](const Solution& solution) {
      const double cycles = frequency.cycles_at(solution.position[frequency.slot]);
      return solution.cost > fit.solutions.front().cost + weighty_cost ||
             std::min(std::abs(cycles - frequency.cycles_at(slot.low)),
                      std::abs(cycles - frequency.cycles_at(slot.high))) > 1;
    };
    if (slot.low > 0 && slot.is_bounded() && !curves.unknown(frequency.slot).is_vector() &&
        std::ranges::all_of(fit.solutions, has_room)) {
      found.powers[slot.unknown] = frequency.power;
    }
  }
  for (Index i = 0; i < curves.size() && !found.empty(); ++i) {
    if (curves.slot(i).angle && !curves.unknown(i).is_vector() &&
        curves.spans_one_turn(i, fit.solutions.front().position)) {
      found.turning.insert(curves.slot(i).unknown);
    }
  }
  return found;
}

// A scatter that is added in quadrature has a cliff in its logarithm where the rows rule it out.
std::map<std::size_t, double> knees_of(const RoughFit& fit) {
  const model::Definition& definition = fit.sample.curves->problem.definition;
  std::map<std::size_t, double> knees;
  for (const Sample::Segment& segment : fit.sample.segments) {
    const auto form = graph::good_part(segment.part->observation->noise)->scaled_normal();
    if (!form) continue;
    const Array weights = segment.of(fit.solutions.front().weights);
    // A row's information on a variance goes as its weight to the fourth power.
    const double telling_rows = static_cast<double>(segment.part->rows.size()) *
                                (weights / weights.maxCoeff()).pow(4).mean();
    const double knee = std::pow(2 / telling_rows, 0.25) / weights.maxCoeff();
    if (std::min(telling_rows, segment.freedom) < fewest_rows_for_knee) continue;
    for (const std::size_t index : dependencies(definition, std::span(&form->sd, 1)).unknowns) {
      const model::Unknown& unknown = definition.unknowns[index];
      if (!unknown.is_vector() && !unknown.element && form->sd != unknown.leaf &&
          std::isnormal(knee) && slope(square(form->sd), square(unknown.leaf)).number() == 1) {
        knees[index] = knee;
      }
    }
  }
  return knees;
}

}  // namespace

model::Straightening straightening_for(const RoughFit& fit, const Workers& workers) {
  const bool has_aliases = !fit.sample.curves->oscillations.empty() && fit.solutions.size() > 1;
  model::Straightening found = has_aliases ? for_aliases(fit) : model::Straightening();
  std::vector<model::Straightening::Rotation> rotations = rotations_for(fit, workers);
  if (found.empty() &&
      (!has_aliases || fit.solutions[1].cost > fit.solutions[0].cost + weighty_cost)) {
    found = Straightener(fit, workers).run(/*may_anchor=*/rotations.empty());
  }
  found.rotations = std::move(rotations);
  found.knees = knees_of(fit);
  return found;
}

}  // namespace inlier::rough
