#include "model/row_states.hpp"

#include <limits>

#include "gp/dense_solver.hpp"
#include "graph/continuous.hpp"

namespace inlier::model {
namespace {

using gp::Law;

// Squaring hides a negative sd or length, where the model is as undefined as it is without a
// process.
Expr only_if_valid(const Observation& observation, Expr value) {
  for (const Requirement& requirement : observation.requirements) {
    const bool is_probability = requirement.rule == Rule::probability;
    if (!is_probability &&
        (requirement.rule != Rule::positive || requirement.value.node().non_negative)) {
      continue;
    }
    const Expr zero = value.constant(0);
    value = where(is_probability ? graph::within({zero, zero + 1}, requirement.value)
                                 : less(zero, requirement.value),
                  value, value.constant(std::numeric_limits<double>::quiet_NaN()));
  }
  return value;
}

}  // namespace

bool is_swept(const Observation& observation) {
  if (observation.processes.empty()) return false;
  const std::optional<graph::ScaledNormal> form = observation.noise->scaled_normal();
  return !form || form->variance_factor;
}

bool is_swept(const Definition& definition) {
  return std::ranges::any_of(definition.observations,
                             [](const Observation& one) { return is_swept(one); });
}

NoisePart::NoisePart(const graph::Component& component)
    : bad(component.bad), distribution(component.distribution), log_weight(log(component.weight)) {
  const Expr zero = log_weight.constant(0);
  mean = sd = freedom = log_peak = stretch = centre_slope = zero;
  const std::optional<graph::ScaledNormal> form = distribution->scaled_normal();
  if (!form) {
    const graph::SmearedNormal smeared =
        distribution->smeared_normal().value_or(graph::SmearedNormal{distribution, zero, zero});
    of_latent = smeared.centre;
    mean = smeared.origin;
    sd = smeared.share;
    return;
  }
  law = Law::normal;
  mean = form->mean;
  sd = abs(form->sd);
  if (!form->variance_factor) return;
  law = form->freedom ? Law::student : Law::laplace;
  if (form->freedom) {
    freedom = form->freedom;
    centre_slope = reciprocal(freedom * square(sd));
  }
  stretch = form->freedom ? sqrt(0.5 * freedom) : zero + 1;
  const graph::DistributionPtr standard =
      form->freedom ? student_t(freedom, zero, zero + 1) : laplace(zero, zero + 1);
  log_peak = total(standard->log_density(zero));
}

std::vector<NoisePart> noise_parts(const Observation& observation) {
  const std::vector<graph::Component> all = components(observation.noise);
  return {all.begin(), all.end()};
}

// The factorisation's own rounding is worth about rows·ε of the kernel's variance. Adding a few
// times that changes nothing that a double resolves, and lets it succeed however small the noise.
// A filter forgets, so its rounding stops growing.
Expr rounding_variance(const Observation& observation, std::size_t rows) {
  return 4 * static_cast<double>(std::min(rows, gp::most_dense_rows)) *
         std::numeric_limits<double>::epsilon() * gp::variance(observation.processes);
}

// A guess must never be impossible.
Expr provisional_log_weight(std::span<const NoisePart> parts, Expr deviation) {
  const auto possible = [&](Expr logarithm) {
    return where(less(deviation.constant(-1e100), logarithm), logarithm, deviation.constant(-100));
  };
  const NoisePart& last = parts.back();
  const Expr own =
      last.bad ? guarded_log_density(*last.distribution, deviation) : deviation.constant(0);
  return where(deviation, possible(last.log_weight + own), possible(parts.front().log_weight));
}

std::optional<ShiftedVariance> ShiftedVariance::of(const Observation& observation,
                                                   std::size_t rows) {
  const NoisePart first = noise_parts(observation).front();
  const auto is_free = [](Expr one) { return one.varies(graph::by_parameter); };
  if (first.law != Law::normal ||
      std::ranges::any_of(gp::expressions_of(observation.processes), is_free))
    return std::nullopt;
  ShiftedVariance split{rounding_variance(observation, rows), first.sd.constant(0)};
  for (std::vector pending = {square(first.sd)}; !pending.empty();) {
    const Expr addend = pending.back();
    pending.pop_back();
    if (!is_free(addend)) {
      split.fixed = split.fixed + addend;
    } else if (!addend.varies(graph::by_row)) {
      split.shift = split.shift + addend;
    } else if (addend.op() == graph::Op::add) {
      pending.insert(pending.end(), {addend.operand(0), addend.operand(1)});
    } else {
      return std::nullopt;
    }
  }
  return split;
}

NormalRow::NormalRow(const Observation& observation, std::size_t rows, std::span<const Expr> states,
                     const Rewrite& rewrite) {
  const std::vector<NoisePart> parts = noise_parts(observation);
  Expr mean = parts.front().mean;
  variance = square(parts.front().sd);
  log_weight = mean.constant(0);
  if (!states.empty()) {
    variance = variance + square(states[2]);
    log_weight = provisional_log_weight(parts, states[2]);
  }
  for (std::size_t k = 0; k < parts.size() && !states.empty(); ++k) {
    const NoisePart& part = parts[k];
    const Expr latent = states[1];
    Expr own_variance = square(part.sd);
    Expr own_weight = part.log_weight;
    if (part.law == Law::other) {
      own_variance = square(chain(part.sd, latent - part.mean));
      own_weight = own_weight + guarded_log_density(*part.of_latent, latent);
    } else if (part.law != Law::normal) {
      const Expr centre = chain(square(states[2]), part.centre_slope) + 1;
      const Expr spread = latent / part.stretch;
      own_variance = own_variance * (centre * exp(spread));
      if (part.law == Law::student) {
        // The density of log λ, where 1/λ is gamma with this shape and rate.
        const Expr shape = 0.5 * part.freedom;
        own_weight = own_weight + (shape * log(shape) - log_gamma(shape) - log(part.stretch)) -
                     shape * (log(centre) + spread + reciprocal(centre * exp(spread)));
      }
    }
    const Expr is_own = equal(states[0], mean.constant(static_cast<double>(k + 1)));
    const Expr own_mean = part.law == Law::other ? latent : part.mean;
    if (own_mean != mean) mean = where(is_own, own_mean, mean);
    variance = where(is_own, own_variance, variance);
    log_weight = where(is_own, own_weight, log_weight);
  }
  residual = rewrite(observation.observed - (observation.curve + mean));
  variance = rewrite(only_if_valid(observation, variance + rounding_variance(observation, rows)));
  log_weight = rewrite(log_weight);
}

}  // namespace inlier::model
