#include "rough/curves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "graph/slopes.hpp"
#include "inlier/summary.hpp"
#include "model/density.hpp"
#include "model/dependencies.hpp"
#include "model/linearity.hpp"
#include "model/quoted_error.hpp"
#include "model/row_probe.hpp"
#include "model/terrain.hpp"
#include "simd/sort.hpp"

namespace inlier::rough {
namespace {

// A step costs the square of this for each row.
constexpr std::size_t most_slots = 64;
// In standard deviations, at one in a thousand: 3.1 for a normal and 4.3 for a half-normal.
constexpr double widest_normal_tail = 4.5;

std::set<std::size_t> unknowns_in(const model::Definition& definition, Expr expression) {
  return dependencies(definition, std::span(&expression, 1)).unknowns;
}

// In an order that the table's own does not change.
std::vector<std::uint32_t> ordered_rows(const model::Problem& problem, const Curves::Part& part) {
  const model::Observation& observation = *part.observation;
  const simd::Rows all = problem.rows_of(observation.plate);
  const Array observed = values_at(problem, observation.observed, all);
  const Array keys =
      part.inputs.empty()
          ? observed
          : values_at(problem, problem.definition.graph->leaf(graph::Op::column, part.inputs[0]),
                      all);
  std::vector<std::uint32_t> order =
      simd::ascending_order(sampling::as_span(Array(keys.isNaN().select(0, keys))));
  for (auto run = order.begin(); run != order.end() && !part.inputs.empty();) {
    const auto end =
        std::find_if(run + 1, order.end(), [&](std::uint32_t i) { return keys[i] != keys[*run]; });
    std::ranges::sort(run, end, {}, [&](std::uint32_t i) { return observed[i]; });
    run = end;
  }
  if (const model::Limits& limits = observation.limits; limits.any()) {
    const Array is_limit = values_at(problem, limits.upper + limits.lower, all);
    if ((is_limit == 0).count() > std::ssize(part.unknowns) + 1) {
      std::erase_if(order, [&](std::uint32_t i) { return is_limit[i] != 0; });
    }
  }
  for (std::uint32_t& i : order) i = static_cast<std::uint32_t>(all[i]);
  return order;
}

// The clamps that keep a mean of counts in range would hide which parameters are linear.
Expr remove_clamps(Expr curve) {
  if (curve.op() != graph::Op::min && curve.op() != graph::Op::max) return curve;
  for (const std::size_t i : {0, 1}) {
    const std::optional<double> limit = curve.operand(i).number();
    if (limit == (curve.op() == graph::Op::min ? 1 : 0)) return remove_clamps(curve.operand(1 - i));
  }
  return curve;
}

std::optional<Curves::Part> part_for(const model::Problem& problem,
                                     const model::Observation& observation) {
  const model::Definition& definition = problem.definition;
  const graph::DistributionPtr good = observation.good_noise();
  const std::optional<graph::ScaledNormal> form = good->scaled_normal();
  const auto split = good->split_scales();
  if (components(good).size() > 1 || (!form && !split && !good->discrete())) return std::nullopt;

  Curves::Part part{
      .observation = &observation,
      .curve = good->discrete() ? remove_clamps(observation.location()) : observation.location(),
      .weight = observation.weight,
      .robust = observation.is_mixture() || (form && form->variance_factor),
      .may_grow = good->discrete()};
  const model::Dependencies reads = dependencies(definition, std::span(&part.curve, 1));
  part.unknowns.assign(reads.unknowns.begin(), reads.unknowns.end());
  std::ranges::copy_if(reads.sources, std::back_inserter(part.inputs), [&](std::size_t source) {
    return definition.columns[source].kind == model::ColumnSource::Kind::numbers;
  });
  if (form || split) {
    const auto [below, above] =
        split.value_or(form ? std::pair(form->sd, form->sd) : std::pair<Expr, Expr>());
    if (model::quoted_part(below) && model::quoted_part(above)) {
      part.error = 0.5 * (model::quoted_part(below) + model::quoted_part(above));
    }
    part.only_error = !below.varies(graph::by_parameter) && observation.measured.empty();
    part.may_grow = !part.error && below.varies(graph::by_row);
  }
  for (const graph::Component& component : components(observation.noise)) {
    if (component.bad && component.weight.varies(graph::by_row) && !part.outlier_weight)
      part.outlier_weight = component.weight;
  }
  part.rows = ordered_rows(problem, part);
  return part;
}

// A prior that is about normal becomes one more row of the least squares. One that only fills its
// range needs nothing more.
void describe_prior(const graph::Distribution& prior, Expr leaf, Slot& slot) {
  const auto quantile = [&](double share) {
    return prior.draw(leaf.constant(share)).number().value_or(Estimate::unknown);
  };
  const double least = quantile(0.001);
  const double middle = quantile(0.5);
  const double most = quantile(0.999);
  const double sd = (quantile(0.841) - quantile(0.159)) / 2;
  const auto fills = [](double a, double b, double low, double high) {
    return b - a > 0.99 * (high - low);
  };
  if (fills(least, most, slot.low, slot.high) ||
      (slot.low > 0 &&
       fills(std::log(least), std::log(most), std::log(slot.low), std::log(slot.high)))) {
    return;
  }
  slot.prior_is_known = std::max(most - middle, middle - least) < widest_normal_tail * sd;
  if (slot.prior_is_known) {
    slot.prior_mean = middle;
    slot.prior_sd = sd;
  } else if (most > least) {
    slot.likely = {least, most};
  }
}

Slot slot_for(const model::Unknown& unknown, std::size_t index) {
  Slot slot{.unknown = index};
  const graph::DistributionPtr& prior = unknown.cases.front().prior;
  if (unknown.cases.size() > 1 || components(prior).size() > 1) {
    return {.unknown = index, .prior_is_known = false};
  }
  const auto fixed = [](Expr value, double otherwise) {
    return value ? value.number().value_or(otherwise) : otherwise;
  };
  slot.low = fixed(prior->support().low, -infinity);
  slot.high = fixed(prior->support().high, infinity);
  if (prior->proper()) describe_prior(*prior, unknown.leaf, slot);
  slot.low = std::max(slot.low, fixed(unknown.restriction.low, -infinity));
  slot.high = std::min(slot.high, fixed(unknown.restriction.high, infinity));
  return slot;
}

}  // namespace

Curves::Curves(const model::Problem& of) : problem(of) {
  for (const model::Observation& observation : problem.definition.observations) {
    if (std::optional<Part> part = part_for(problem, observation)) {
      parts.push_back(std::move(*part));
    }
  }
  oscillations = model::oscillations(problem.definition);
  std::erase_if(oscillations, [&](const model::Oscillation& one) {
    return std::ranges::none_of(parts, [&](const Part& part) {
      return part.observation->plate == one.observation && reads(part.curve, one.argument);
    });
  });
  add_slots();
  compile_program();
}

void Curves::add_slots() {
  const model::Definition& definition = problem.definition;
  std::vector<Expr> curves;
  std::ranges::transform(parts, std::back_inserter(curves), &Part::curve);
  const std::set<std::size_t> read = dependencies(definition, curves).unknowns;
  const std::set<std::size_t> taken = linear_among(definition, curves, read);
  std::map<std::size_t, bool> is_linear;
  for (const std::size_t index : read) {
    const auto& element = definition.unknowns[index].element;
    is_linear.try_emplace(element ? element->vector : index, true).first->second &=
        taken.contains(index);
  }
  std::array<std::vector<Slot>, 2> by_kind;
  std::size_t count = 0;
  for (const model::Block& block : problem.binding.blocks) {
    if (!is_linear.contains(block.unknown)) continue;
    const model::Unknown& unknown = definition.unknowns[block.unknown];
    const bool tied = block.size > 1 && (count + block.size > most_slots ||
                                         unknown.grouping == model::Grouping{model::row_number});
    ties_vectors = ties_vectors || tied;
    Slot slot = slot_for(unknown, block.unknown);
    if (slot.likely && !is_linear[block.unknown]) {
      slot.low = std::max(slot.low, slot.likely->first);
      slot.high = std::max(std::min(slot.high, slot.likely->second), slot.low);
    }
    slot.size = tied ? block.size : 1;
    for (slot.first = block.first; slot.first < block.first + block.size; slot.first += slot.size) {
      by_kind.at(is_linear[block.unknown] ? 0 : 1).push_back(slot);
      ++count;
    }
  }
  slots = std::move(by_kind[0]);
  linear = size();
  slots.append_range(by_kind[1]);
}

void Curves::compile_program() {
  const model::Definition& definition = problem.definition;
  graph::Substitution by_angles;
  for (const model::Oscillation& oscillation : oscillations) {
    const Part& part = *std::ranges::find(parts, oscillation.observation,
                                          [](const Part& one) { return one.observation->plate; });
    const std::optional<Index> i =
        oscillation.phases.size() == 1 ? slot_of(oscillation.phases.front()) : std::nullopt;
    if (!i || slot(*i).angle || slot(*i).likely || unknown(*i).is_vector() ||
        std::isfinite(slot(*i).prior_sd)) {
      continue;
    }
    const Expr leaf = unknown(*i).leaf;
    const double rate = slope(oscillation.argument, leaf).number().value_or(0);
    const Expr angle =
        model::at_row(oscillation.argument, problem.binding.data, part.rows[part.rows.size() / 2]);
    const double turn = 2 * std::numbers::pi / std::abs(rate);
    if (rate == 0 || angle.varies(graph::by_row) || slot(*i).high - slot(*i).low < 0.999 * turn) {
      continue;
    }
    graph::Substitution without;
    without.replace(leaf, leaf.constant(0));
    phases_.push_back({*i, (1 / rate) * (leaf - without(angle)), turn});
    by_angles.replace(leaf, phases_.back().written);
    slots[static_cast<std::size_t>(*i)] = {
        .unknown = slot(*i).unknown, .first = slot(*i).first, .angle = angle};
  }

  std::vector<graph::Addend> conditions = breaches(definition);
  std::erase_if(conditions, [&](const graph::Addend& condition) {
    return std::ranges::any_of(unknowns_in(definition, condition.value), [&](std::size_t index) {
      return !slot_of(index) || slot(slot_of(index).value_or(0)).angle;
    });
  });
  has_conditions = !conditions.empty();
  graph::Outputs outputs{.values = {total(*definition.graph, conditions)}};
  for (const Part& part : parts) {
    const Expr curve = by_angles(part.curve);
    std::vector<Expr> leaves;
    for (const std::size_t index : part.unknowns) leaves.push_back(definition.unknowns[index].leaf);
    const std::size_t plate = part.observation->plate.value_or(0);
    outputs.rows.push_back({plate, curve});
    for (const Expr one : slopes(curve, leaves)) outputs.rows.push_back({plate, one});
  }
  program = compile(*definition.graph, outputs);
}

std::optional<Index> Curves::slot_at(std::size_t coordinate) const {
  const auto found = std::ranges::find_if(slots, [&](const Slot& one) {
    return coordinate >= one.first && coordinate < one.first + one.size;
  });
  return found == slots.end() ? std::nullopt : std::optional(found - slots.begin());
}

std::string Curves::name(Index i) const {
  const model::Unknown& own = unknown(i);
  if (slot(i).size > 1) return own.name;
  return problem.element_name(own.name, own.grouping, own.plate,
                              slot(i).first - problem.binding.data.coordinates[slot(i).unknown]);
}

bool Curves::is_phase(Index i) const {
  return std::ranges::any_of(oscillations, [&](const model::Oscillation& one) {
    return std::ranges::contains(one.phases, slot(i).unknown);
  });
}

bool Curves::may_jump() const {
  return std::ranges::any_of(parts, [&](const Part& part) {
    return model::may_jump(problem.definition, std::span(&part.curve, 1));
  });
}

bool Curves::spans_one_turn(Index phase, const Vector& position) const {
  const graph::Support bounds = unknown(phase).bounds();
  if (!bounds.low || !bounds.high) return false;
  const double width = values_at(problem, bounds.high - bounds.low, {1}, parameters(position))[0];
  return std::abs(width / std::ranges::find(phases_, phase, &Phase::slot)->turn - 1) < 1e-6;
}

void Curves::place(const Vector& position, std::span<double> coordinates) const {
  for (Index i = 0; i < size(); ++i) {
    std::ranges::fill(coordinates.subspan(slot(i).first, slot(i).size), position[i]);
  }
}

std::vector<double> Curves::parameters(const Vector& position) const {
  std::vector<double> held(problem.dimension(), Estimate::unknown);
  place(position, held);
  std::vector<double> written = held;
  const auto value = [&](Expr expression) {
    model::RowProbe probe(*problem.definition.graph, std::span(&expression, 1),
                          problem.binding.data, held);
    probe.move_to(0);
    return probe[expression];
  };
  for (const auto& [i, phase, turn] : phases_) {
    double& own = written[slot(i).first] = value(phase);
    const graph::Support bounds = unknown(i).bounds();
    if (bounds.low && (own < value(bounds.low) || (bounds.high && own > value(bounds.high)))) {
      own -= turn * std::floor((own - value(bounds.low)) / turn);
    }
  }
  return written;
}

}  // namespace inlier::rough
