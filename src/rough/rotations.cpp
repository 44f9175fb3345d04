#include "rough/rotations.hpp"

#include <algorithm>
#include <cmath>

#include "graph/algebra.hpp"
#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "model/row_probe.hpp"
#include "rough/descent.hpp"
#include "rough/statistics.hpp"

namespace inlier::rough {
namespace {

using Rotation = model::Straightening::Rotation;

// Over a smaller angle the arc is as good as straight.
constexpr double loose_radians = 0.1;
constexpr double widths_to_a_wall = 10;

class Rotator {
 public:
  Rotator(const RoughFit& fit, const Workers& workers)
      : fit_(fit), curves_(*fit.sample.curves), best_(fit.solutions.front()) {
    const Triangle triangle = Descent(fit.sample, workers).triangle(best_);
    root_ = triangle.root();
    lengths_ = triangle.factor().colwise().norm();
  }

  std::vector<Rotation> run() && {
    for (const Curves::Part& part : curves_.parts) {
      std::vector<Index> slots;
      std::vector<Expr> leaves;
      for (Index i = 0; i < curves_.linear; ++i) {
        if (!is_free(i)) continue;
        slots.push_back(i);
        leaves.push_back(curves_.unknown(i).leaf);
      }
      const std::vector<Expr> factors = slopes(part.curve, leaves);
      for (std::size_t i = 0; i < slots.size(); ++i) pair_up(part, slots, factors, i);
    }
    if (!any_loose_ && fit_.solutions.size() == 1) found_.clear();
    return std::move(found_);
  }

 private:
  // A single parameter that is not yet paired, and which no other's prior reads.
  [[nodiscard]] bool is_free(Index slot) const {
    const model::Definition& definition = curves_.problem.definition;
    const std::size_t own = curves_.slot(slot).unknown;
    for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
      if (parents(definition, i).contains(own)) return false;
    }
    return !curves_.unknown(slot).is_vector() && !curves_.unknown(slot).element &&
           parents(definition, own).empty() &&
           std::ranges::none_of(
               found_, [&](const Rotation& one) { return one.sine == own || one.cosine == own; });
  }

  // The bounds become walls, which the whole circle must clear.
  [[nodiscard]] bool has_room(Index sine, Index cosine) const {
    const double radius = std::hypot(best_.position[sine], best_.position[cosine]);
    return std::ranges::all_of(std::array{sine, cosine}, [&](Index i) {
      return std::min(-curves_.slot(i).low, curves_.slot(i).high) >
             radius + widths_to_a_wall / lengths_[i];
    });
  }

  // The partner's factor is this one's with the cosine in place of the sine.
  void pair_up(const Curves::Part& part, std::span<const Index> slots,
               std::span<const Expr> factors, std::size_t own) {
    graph::Graph& graph = part.curve.graph();
    for (const graph::Id id : graph.reachable(factors.subspan(own, 1))) {
      const Expr sine(&graph, id);
      if (sine.op() != graph::Op::sin || !sine.varies(graph::by_parameter)) continue;
      graph::Substitution turned;
      turned.replace(sine, build(graph::Op::cos, sine.operand(0)));
      for (const double sign : {1, -1}) {
        const auto other = std::ranges::find(factors, sign * turned(factors[own]));
        if (other == factors.end()) continue;
        const Index partner = slots[static_cast<std::size_t>(other - factors.begin())];
        if (is_free(slots[own]) && is_free(partner) && has_room(slots[own], partner)) {
          add(part, slots[own], partner, sign * sine.operand(0));
        }
      }
    }
  }

  void add(const Curves::Part& part, Index sine, Index cosine, Expr angle) {
    const simd::Rows rows{part.rows.size(), 0, part.rows.data()};
    const auto angles = [&](const Vector& position, const simd::Rows& at) {
      return values_at(curves_.problem, angle, at, curves_.parameters(position));
    };
    const Array all = angles(best_.position, rows);
    Index middle = 0;
    (all - all.mean()).abs().minCoeff(&middle);
    const auto place = static_cast<std::size_t>(middle);
    const Expr central = model::at_row(angle, curves_.problem.binding.data, rows[place]);
    if (central.varies(graph::by_row) || !all.allFinite()) return;
    for (Index i = curves_.linear; i < curves_.size(); ++i) {
      const double turn =
          angles(best_.position + root_.col(i), rows.part(place, 1))[0] - all[middle];
      any_loose_ = any_loose_ || std::abs(turn) > loose_radians;
    }
    found_.push_back({curves_.slot(sine).unknown, curves_.slot(cosine).unknown, central});
  }

  const RoughFit& fit_;
  const Curves& curves_;
  const Solution& best_;
  Matrix root_;
  Vector lengths_;
  std::vector<Rotation> found_;
  bool any_loose_ = false;
};

}  // namespace

std::vector<Rotation> rotations_for(const RoughFit& fit, const Workers& workers) {
  if (fit.sample.curves->oscillations.empty()) return {};
  return Rotator(fit, workers).run();
}

}  // namespace inlier::rough
