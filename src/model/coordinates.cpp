#include "model/coordinates.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "model/transform.hpp"

namespace inlier::model {
namespace {

std::optional<graph::ScaledNormal> hierarchical_form(const Unknown::Case& option,
                                                     const graph::Support& restriction) {
  std::optional<graph::ScaledNormal> form = option.prior->scaled_normal();
  if (form && form->sd.varies(graph::by_parameter) && !restriction.low && !restriction.high) {
    return form;
  }
  return std::nullopt;
}

std::vector<std::size_t> parents_first(const Definition& definition) {
  std::vector<std::size_t> order;
  std::vector<bool> placed(definition.unknowns.size());
  std::vector<std::size_t> pending;
  for (std::size_t i = placed.size(); i-- > 0;) pending.push_back(i);
  while (!pending.empty()) {
    const std::size_t unknown = pending.back();
    for (const std::size_t parent : parents(definition, unknown)) {
      if (!placed[parent]) pending.push_back(parent);
    }
    if (pending.back() != unknown) continue;
    pending.pop_back();
    if (!placed[unknown]) order.push_back(unknown);
    placed[unknown] = true;
  }
  return order;
}

}  // namespace

bool has_hierarchy(const Definition& definition) {
  return std::ranges::any_of(definition.unknowns, [](const Unknown& unknown) {
    return hierarchical_form(unknown.cases.front(), unknown.restriction).has_value();
  });
}

Coordinates::Coordinates(const Definition& definition, Space space,
                         const Straightening& straightening)
    : log_jacobians_(definition.unknowns.size()), inverses_(definition.unknowns.size()) {
  std::set<std::size_t> on_circles;
  for (const Angle& angle : definition.angles) {
    if (space == Space::unit_cube) break;
    place_angle(definition, angle, straightening);
    on_circles.insert({angle.unknown, angle.eccentricity.value_or(angle.unknown)});
  }
  for (const std::size_t index : parents_first(definition)) {
    if (on_circles.contains(index)) continue;
    const Unknown& unknown = definition.unknowns[index];
    const auto turns_it = [&](const Straightening::Rotation& rotation) {
      return rotation.sine == index || rotation.cosine == index;
    };
    if (std::ranges::contains(straightening.anchors, index, &Straightening::Anchor::unknown) ||
        std::ranges::any_of(straightening.rotations, turns_it)) {
      continue;
    }
    const Expr coordinate = definition.graph->leaf(unknown.leaf.op(), index);
    if (straightening.turning.contains(index)) {
      place_turning(unknown, unknown.bounds());
    } else if (straightening.powers.contains(index)) {
      const double exponent = straightening.powers.at(index);
      const Expr value = power(coordinate, coordinate.constant(1 / exponent));
      inverses_[index] = power(unknown.leaf, coordinate.constant(exponent));
      place_freely(unknown, value, log(abs(value / (exponent * coordinate))));
    } else if (straightening.distant.contains(index)) {
      inverses_[index] = unknown.leaf;
      place_freely(unknown, coordinate, coordinate.constant(0));
    } else {
      place(definition, index, space, straightening);
    }
  }
  place_anchors(definition, straightening);
  for (const Straightening::Rotation& rotation : straightening.rotations) {
    place_rotation(definition, rotation);
  }
}

void Coordinates::place_turning(const Unknown& unknown, const graph::Support& turn) {
  const std::size_t index = unknown.leaf.node().index;
  const Expr coordinate = unknown.leaf.graph().leaf(unknown.leaf.op(), index);
  inverses_[index] = (unknown.leaf - turn.low) / (turn.high - turn.low);
  const Expr width = substitution_(turn.high - turn.low);
  log_jacobians_[index] = log(width);
  substitution_.replace(
      unknown.leaf,
      substitution_(turn.low) + width * (coordinate - build(graph::Op::floor, coordinate)));
}

void Coordinates::place_angle(const Definition& definition, const Angle& angle,
                              const Straightening& straightening) {
  const std::size_t index = angle.unknown;
  const Expr leaf = definition.unknowns[index].leaf;
  const double low = straightening.centres.contains(index)
                         ? straightening.centres.at(index) - angle.turn / 2
                         : angle.low;
  const graph::Support turn{leaf.constant(low), leaf.constant(low + angle.turn)};
  if (angle.eccentricity) {
    place_in_disc(definition, angle, *angle.eccentricity, low + angle.turn / 2);
  } else if (straightening.turning.contains(index)) {
    place_turning(definition.unknowns[index], turn);
  } else {
    const auto [value, log_jacobian] =
        constrain({turn}, leaf.graph().leaf(graph::Op::parameter, index));
    log_jacobians_[index] = log_jacobian;
    inverses_[index] = unconstrain(
        {turn}, leaf - angle.turn * build(graph::Op::floor, (1 / angle.turn) * (leaf - low)));
    substitution_.replace(leaf, value);
  }
}

// The two are polar coordinates of a plane, with e = most·(1 − exp(−r²/2)). So even priors become a
// standard normal, and the circular orbits, which no angle tells apart, become one point.
void Coordinates::place_in_disc(const Definition& definition, const Angle& angle,
                                std::size_t radial, double centre) {
  const Expr e = definition.unknowns[radial].leaf;
  const Expr omega = definition.unknowns[angle.unknown].leaf;
  const double most = definition.unknowns[radial].bounds().high.number().value_or(1);
  const double per_radian = angle.turn / (2 * std::numbers::pi);
  const Expr radius = sqrt(-2 * log1p((-1 / most) * e));
  const Expr direction = (1 / per_radian) * (omega - centre);
  inverses_[radial] = radius * build(graph::Op::cos, direction);
  inverses_[angle.unknown] = radius * build(graph::Op::sin, direction);

  const Expr u = definition.graph->leaf(graph::Op::parameter, radial);
  const Expr v = definition.graph->leaf(graph::Op::parameter, angle.unknown);
  const Expr log_rest = -0.5 * (square(u) + square(v));
  log_jacobians_[radial] = log_rest;
  log_jacobians_[angle.unknown] = u.constant(std::log(most * per_radian));
  substitution_.replace(e, -most * expm1(log_rest));
  substitution_.replace(omega, per_radian * build(graph::Op::atan2, v, u) + centre);
}

// a·sin(θ + δ) + b·cos(θ + δ) = (a·cos θ − b·sin θ)·sin δ + (a·sin θ + b·cos θ)·cos δ.
void Coordinates::place_rotation(const Definition& definition,
                                 const Straightening::Rotation& rotation) {
  const auto turned = [](Expr a, Expr b, Expr angle) {
    const Expr sine = build(graph::Op::sin, angle);
    const Expr cosine = build(graph::Op::cos, angle);
    return std::pair(a * cosine - b * sine, a * sine + b * cosine);
  };
  const Unknown& first = definition.unknowns[rotation.sine];
  const Unknown& second = definition.unknowns[rotation.cosine];
  std::tie(inverses_[rotation.sine], inverses_[rotation.cosine]) =
      turned(first.leaf, second.leaf, rotation.angle);
  const auto coordinate = [&](std::size_t index) {
    return definition.graph->leaf(graph::Op::parameter, index);
  };
  // With the two swapped, it turns the other way.
  const auto [b, a] =
      turned(coordinate(rotation.cosine), coordinate(rotation.sine), substitution_(rotation.angle));
  place_freely(first, a, a.constant(0));
  place_freely(second, b, b.constant(0));
}

void Coordinates::place_freely(const Unknown& unknown, Expr value, Expr log_jacobian) {
  // A bound from `require` may be another parameter, which has a coordinate of its own.
  graph::Support bounds = unknown.bounds();
  for (Expr* bound : {&bounds.low, &bounds.high}) {
    if (*bound) *bound = substitution_(*bound);
  }
  log_jacobians_[unknown.leaf.node().index] = log_jacobian + only_if(within(bounds, value));
  substitution_.replace(unknown.leaf, value);
}

// The coordinates are A·(the linear parameters) + rest, which Gaussian elimination inverts.
void Coordinates::place_anchors(const Definition& definition, const Straightening& straightening) {
  std::vector<Expr> leaves;
  graph::Substitution without;
  for (const Straightening::Anchor& anchor : straightening.anchors) {
    leaves.push_back(definition.unknowns[anchor.unknown].leaf);
    without.replace(leaves.back(), anchor.curve.constant(0));
  }
  const std::size_t size = leaves.size();
  std::vector<std::vector<Expr>> rows;
  for (const auto& [unknown, curve] : straightening.anchors) {
    std::vector<Expr>& row = rows.emplace_back(slopes(curve, leaves));
    for (Expr& entry : row) entry = substitution_(entry);
    row.push_back(definition.graph->leaf(graph::Op::parameter, unknown) -
                  substitution_(without(curve)));
    for (std::size_t above = 0; above + 1 < rows.size(); ++above) {
      const Expr factor = row[above] / rows[above][above];
      for (std::size_t k = above + 1; k <= size; ++k) {
        row[k] = row[k] - chain(factor, rows[above][k]);
      }
    }
    inverses_[unknown] = curve;
  }
  for (std::size_t i = size; i-- > 0;) {
    const Expr value = rows[i][size] / rows[i][i];
    for (std::size_t k = 0; k < i; ++k) rows[k][size] = rows[k][size] - chain(rows[k][i], value);
    place_freely(definition.unknowns[straightening.anchors[i].unknown], value,
                 -log(abs(rows[i][i])));
  }
}

void Coordinates::place(const Definition& definition, std::size_t index, Space space,
                        const Straightening& straightening) {
  const auto own = [&](const std::map<std::size_t, double>& numbers) {
    return numbers.contains(index) ? std::optional(numbers.at(index)) : std::nullopt;
  };
  const std::optional<double> own_knee = own(straightening.knees);
  const std::optional<double> rows = own(straightening.shares);
  const Unknown& unknown = definition.unknowns[index];
  const graph::Support& restriction =
      definition.unknowns[unknown.element ? unknown.element->vector : index].restriction;
  const Expr coordinate = definition.graph->leaf(unknown.leaf.op(), index);
  const auto rewritten = [&](Expr written) { return written ? substitution_(written) : written; };
  Expr value;
  for (const Unknown::Case& option : unknown.cases) {
    const auto choose = [&](Expr& held, Expr chosen) {
      held = held ? where(option.condition, chosen, held) : chosen;
    };
    if (space == Space::unit_cube) {
      // The coordinate may be the very node that stands for the parameter, so a spare leaf stands
      // in.
      const Expr uniform =
          definition.graph->leaf(graph::Op::parameter, definition.unknowns.size() + index);
      substitution_.replace(uniform, coordinate);
      const Expr draw = option.prior->draw(uniform);
      choose(value, draw ? rewritten(draw) : coordinate);
      continue;
    }
    const auto form =
        space == Space::non_centred ? hierarchical_form(option, restriction) : std::nullopt;
    if (form) {
      choose(value, rewritten(form->mean) + rewritten(form->sd) * coordinate);
      choose(log_jacobians_[index], log(rewritten(form->sd)));
      choose(inverses_[index], (unknown.leaf - form->mean) / form->sd);
      continue;
    }
    const graph::Support bounds = intersection(option.prior->support(), restriction);
    const std::optional<double> knee = own_knee ? own_knee : knee_for(*option.prior);
    const Transformed transformed =
        constrain({{rewritten(bounds.low), rewritten(bounds.high)}, knee, rows}, coordinate);
    choose(value, transformed.value);
    choose(log_jacobians_[index], transformed.log_jacobian);
    choose(inverses_[index], unconstrain({bounds, knee, rows}, unknown.leaf));
  }
  substitution_.replace(unknown.leaf, value);
}

}  // namespace inlier::model
