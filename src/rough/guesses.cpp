#include "rough/guesses.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "graph/slopes.hpp"
#include "model/dependencies.hpp"
#include "model/shape_values.hpp"

namespace inlier::rough {
namespace {

using graph::Id;
using graph::Op;
using Users = std::multimap<Id, Id>;

constexpr std::size_t most_uses = 64;
constexpr int secant_steps = 12;

// What an operation does to the power of a factor; 0 if it is no product.
double power_through(Op op) {
  switch (op) {
    case Op::multiply:
    case Op::chain:
    case Op::negate:
    case Op::abs: return 1;
    case Op::reciprocal: return -1;
    case Op::square: return 2;
    case Op::sqrt: return 0.5;
    default: return 0;
  }
}

bool compares_operands(Op op) {
  return op == Op::add || op == Op::subtract || op == Op::less || op == Op::less_equal ||
         op == Op::min || op == Op::max || op == Op::atan2;
}

Op function_around(const graph::Graph& graph, const Users& users, Id id) {
  while (users.contains(id)) {
    id = users.find(id)->second;
    const Op op = graph[id].op;
    if (op != Op::multiply && op != Op::chain && op != Op::negate && op != Op::add &&
        op != Op::subtract) {
      return op;
    }
  }
  return Op::add;
}

bool reads_linear(const Curves& curves, Expr term) {
  return std::ranges::any_of(
      dependencies(curves.problem.definition, std::span(&term, 1)).unknowns,
      [&](std::size_t unknown) { return curves.slot_of(unknown) < curves.linear; });
}

// The first use of the parameter that is not a factor of a linear one.
void find_term(const Curves& curves, const Users& users, Role& role) {
  graph::Graph& graph = *curves.problem.definition.graph;
  std::vector<std::pair<Id, double>> products = {{curves.unknown(role.slot).leaf.id(), 1}};
  for (std::size_t i = 0; i < std::min(products.size(), most_uses); ++i) {
    const auto [id, power] = products[i];
    const Expr term(&graph, id);
    if (reads_linear(curves, term)) continue;
    for (auto [use, end] = users.equal_range(id); use != end; ++use) {
      const Expr user(&graph, use->second);
      if (power_through(user.op()) != 0) {
        products.emplace_back(user.id(), power * power_through(user.op()));
        continue;
      }
      role = {role.slot, role.part, term, power, {}, 1, user.op(), user.id()};
      if (!compares_operands(user.op())) return;
      role.other = user.operand(user.operand(0) == term ? 1 : 0);
      role.sign = user.op() == Op::add ? -1 : 1;
      if (user.op() == Op::add || user.op() == Op::subtract) {
        role.within = function_around(graph, users, user.id());
      }
      return;
    }
  }
}

void find_lookup(const Curves& curves, Role& role) {
  const model::Problem& problem = curves.problem;
  graph::Graph& graph = *problem.definition.graph;
  if (problem.definition.lookups.empty()) return;
  for (const Id id : graph.reachable(std::span(&curves.parts[role.part].curve, 1))) {
    const Expr call(&graph, id);
    if (call.op() != Op::interpolate || !reads(call.operand(0), curves.unknown(role.slot).leaf))
      continue;
    const std::size_t lookup = problem.definition.inputs[call.operand(1).node().index].source;
    const Array points =
        values_at(problem, problem.definition.lookups[lookup].x, problem.binding.selected);
    role.looked_up = call.operand(0);
    role.first_point = points.isFinite().select(points, infinity).minCoeff();
    role.last_point = points.isFinite().select(points, -infinity).maxCoeff();
  }
}

std::vector<Expr> expressions_of(std::span<const Role> roles) {
  std::vector<Expr> all;
  for (const Role& role : roles) {
    if (role.term) all.push_back(role.term);
    if (role.other) all.push_back(role.other);
    if (role.looked_up) all.push_back(role.looked_up);
  }
  return all;
}

}  // namespace

std::vector<Role> roles_of(const Curves& curves) {
  const model::Definition& definition = curves.problem.definition;
  std::vector<Users> users(curves.parts.size());
  for (std::size_t i = 0; i < users.size(); ++i) {
    for (const Id id :
         definition.graph->reachable(sketched(definition, std::span(&curves.parts[i].curve, 1)))) {
      for (const Id operand : (*definition.graph)[id].inputs()) users[i].emplace(operand, id);
    }
  }
  std::vector<Role> roles;
  for (Index slot = curves.linear; slot < curves.size(); ++slot) {
    Role& role = roles.emplace_back(Role{slot});
    for (std::size_t part = 0; part < users.size() && !role.term; ++part) {
      role.part = part;
      find_term(curves, users[part], role);
    }
    find_lookup(curves, role);
  }
  std::ranges::stable_sort(roles, {}, [](const Role& role) {
    return std::pair(role.order, !role.term || !role.term.varies(graph::by_row));
  });
  std::set<std::size_t> guessed;
  for (Role& role : roles) {
    if (role.other && !std::ranges::includes(
                          guessed, dependencies(definition, std::span(&role.other, 1)).unknowns)) {
      role.other = {};
    }
    guessed.insert(curves.slot(role.slot).unknown);
  }
  return roles;
}

Guesser::Guesser(const Sample& sample, std::span<const Role> roles, const Array& interest,
                 sampling::Random& random)
    : sample_(sample),
      roles_(roles),
      interest_(interest),
      random_(random),
      coordinates_(sample.curves->problem.dimension()),
      probe_(*sample.curves->problem.definition.graph, expressions_of(roles),
             sample.curves->problem.binding.data, coordinates_) {}

double Guesser::at(Expr expression, const Role& role, Index row) {
  probe_.move_to(sample_.rows[role.part][static_cast<std::size_t>(row)]);
  return probe_[expression];
}

double Guesser::observed(const Role& role) {
  return std::abs(sample_.observed[sample_.segments[role.part].begin + any_row(role)]);
}

// A row where the two cancel, or a value that keeps their sum from zero in every row.
double Guesser::beside_other(const Role& role) {
  const Sample::Segment& segment = sample_.segments[role.part];
  const bool has_pole = role.within == Op::reciprocal || role.within == Op::log ||
                        role.within == Op::sqrt || role.within == Op::power;
  if (chance_of(has_pole ? 0.1 : 0.85)) {
    Index row = any_row(role);
    for (auto rivals = std::array{0, 3, 30}.at(random_() % 3); rivals > 0; --rivals) {
      const Index rival = any_row(role);
      if (segment.of(interest_)[rival] > segment.of(interest_)[row]) row = rival;
    }
    return role.sign * at(role.other, role, row);
  }
  const double first = at(role.other, role, 0);
  const double last = at(role.other, role, segment.count - 1);
  const double beyond = std::abs(last - first) * decades(-2, 1.3);
  return role.sign *
         (chance_of(0.7) ? std::min(first, last) - beyond : std::max(first, last) + beyond);
}

// What the term should be. `unit` is what it is, or how much it varies, with the parameter at 1.
double Guesser::target(const Role& role, double& unit) {
  const Index row = any_row(role);
  unit = at(role.term, role, row);
  // With no linear parameter, some nonlinear one must carry the units of y.
  const bool in_y_units = chance_of(sample_.curves->linear == 0 ? 0.4 : 0.03);
  const bool by_row = role.term.varies(graph::by_row);
  if (role.other && role.other.varies(graph::by_row) && !by_row && chance_of(0.75)) {
    const double level = in_y_units && role.within == Op::exp ? std::log(observed(role)) : 0;
    return beside_other(role) + (chance_of(0.5) ? level : -level);
  }
  const double sign = (unit < 0) == chance_of(0.75) ? -1 : 1;
  const double other = role.other ? std::abs(at(role.other, role, row)) : 0;
  // A width may be anything down to the gap between two rows.
  const auto rows = static_cast<double>(sample_.curves->parts[role.part].rows.size());
  if (role.power == -2 && by_row) {
    return sign * (other > 0 ? other : 1) * std::pow(decades(-0.5, std::log10(rows / 3 + 10)), 2);
  }
  if (other > 0 && (!in_y_units || role.other.varies(graph::by_parameter))) {
    return sign * other * decades(-2, 1.5);
  }
  const double size =
      in_y_units ? std::pow(observed(role), std::array{1., -1., 2., .5, -2.}.at(random_() % 5)) : 1;
  if (by_row && role.within != Op::log && chance_of(0.7)) {
    unit = std::copysign(unit - at(role.term, role, any_row(role)), unit);
  }
  return sign * size * std::pow(decades(-0.8, 1.2), std::abs(role.power));
}

// The value that puts a row near its own place among the points, or anywhere among them.
double Guesser::onto_points(const Role& role) {
  const Slot& slot = sample_.curves->slot(role.slot);
  const Index row = any_row(role);
  const double span = role.last_point - role.first_point;
  const std::vector<std::size_t>& inputs = sample_.curves->parts[role.part].inputs;
  const double own =
      inputs.empty()
          ? role.first_point
          : sample_.curves->problem.binding.data
                .columns[inputs.front()][sample_.rows[role.part][static_cast<std::size_t>(row)]];
  const double wanted = own > role.first_point && own < role.last_point && chance_of(0.7)
                            ? own + span * decades(-4, -0.5) * random_.normal()
                            : role.first_point + span * random_.uniform();
  const auto miss_at = [&](double value) {
    for (Index i = 0; i < sample_.curves->size(); ++i) {
      const Slot& element = sample_.curves->slot(i);
      if (element.unknown == slot.unknown)
        std::fill_n(&coordinates_[element.first], element.size, value);
    }
    return at(role.looked_up, role, row) - wanted;
  };
  double value = 0.5;
  double before = 1;
  for (int step = 0; step < secant_steps; ++step) {
    const double change = miss_at(value) * (before - value) / (miss_at(value) - miss_at(before));
    if (!std::isfinite(change)) break;
    before = std::exchange(value, value + change);
  }
  return value;
}

double Guesser::free_guess(const Role& role) {
  const Curves::Part& part = sample_.curves->parts[role.part];
  const double factor = (chance_of(0.8) ? 1 : -1) * decades(-1, 0.7);
  const std::uint64_t kind = random_() % 6;
  if (kind == 0) return factor * observed(role);
  if (kind > 2 || part.inputs.empty()) return factor;
  const double cell =
      sample_.curves->problem.binding.data
          .columns[part.inputs[random_() % part.inputs.size()]]
                  [sample_.rows[role.part][static_cast<std::size_t>(any_row(role))]];
  return factor * cell;
}

double Guesser::guess(const Role& role) {
  const Slot& slot = sample_.curves->slot(role.slot);
  if (slot.angle) return std::numbers::pi * (2 * random_.uniform() - 1);
  if (std::isfinite(slot.prior_sd) && chance_of(0.7)) {
    return slot.prior_mean + slot.prior_sd * random_.normal();
  }
  if (role.looked_up && chance_of(0.8)) return onto_points(role);
  const auto by_row = [](Expr expression) {
    return expression && expression.varies(graph::by_row);
  };
  if (!by_row(role.term) && !by_row(role.other) && (!role.other || chance_of(0.5))) {
    return free_guess(role);
  }
  double unit = 1;
  const double wanted = target(role, unit);
  const double ratio = wanted / unit;
  const double size = std::pow(std::abs(ratio), 1 / role.power);
  return std::abs(role.power) == 1 ? std::copysign(size, ratio) : size;
}

double Guesser::within_bounds(const Slot& slot, double value) {
  for (const double candidate : {value, -value}) {
    if (candidate > slot.low && candidate < slot.high) return candidate;
  }
  if (!std::isfinite(value)) value = 1;
  if (std::isinf(slot.high)) return std::fmax(slot.low + std::abs(value), value);
  if (std::isinf(slot.low)) return slot.high - std::abs(value);
  return slot.low > 0 ? decades(std::log10(slot.low), std::log10(slot.high))
                      : std::lerp(slot.low, slot.high, random_.uniform());
}

void Guesser::redraw(Vector& position, double chance) {
  if (roles_.empty()) return;
  const Curves& curves = *sample_.curves;
  const Role* surely = &roles_[random_() % roles_.size()];
  const auto set_all = [&](std::size_t unknown, double value) {
    for (Index i = curves.linear; i < curves.size(); ++i) {
      if (curves.slot(i).unknown == unknown) position[i] = value;
    }
    curves.place(position, coordinates_);
  };
  const Role* previous = nullptr;
  for (const Role& role : roles_) {
    const Slot& slot = curves.slot(role.slot);
    // A first guess is the same for all of a vector's elements, and a later one is for each.
    const bool same_vector =
        previous != nullptr && curves.slot(previous->slot).unknown == slot.unknown;
    previous = &role;
    if ((chance == 1 && same_vector) || (&role != surely && !chance_of(chance))) continue;
    const Vector before = position;
    set_all(slot.unknown, 1);
    const double value = within_bounds(slot, guess(role));
    position = before;
    position[role.slot] = value;
    if (chance == 1) set_all(slot.unknown, value);
  }
}

}  // namespace inlier::rough
