#include "model/likelihood.hpp"

#include "model/measured.hpp"
#include "model/value.hpp"
#include "support/text.hpp"

namespace inlier::model {

void lower_likelihood(const Definition& definition, Observation& observation, Span left) {
  const language::Source& source = definition.source;
  const std::string name = in_quotes(observation.name);
  TrueInputs inputs(definition, observation);
  graph::DistributionPtr noise = inputs.blurred_noise();
  if (const Limits& limits = observation.limits; limits.any()) {
    if (!observation.processes.empty()) {
      source.fail(observation.span, "limits cannot be fitted with a Gaussian process");
    }
    add_requirement(source, observation.requirements,
                    {1 - limits.upper * limits.lower, Rule::holds,
                     name + " is marked as both an upper and a lower limit", observation.span});
    noise = map_parts(noise, [&](const graph::DistributionPtr& part, bool /*bad*/) {
      return censored(part, limits.upper, limits.lower);
    });
  }

  // Data outside a fixed support are an error; outside one that moves, the density is zero.
  Expr residual = observation.observed - observation.curve;
  if (const Limits& limits = observation.limits; limits.threshold) {
    residual = where(limits.upper + limits.lower, limits.threshold, observation.observed) -
               observation.curve;
  }
  if (observation.to_inclusive) residual = residual + observation.to_inclusive;
  const Expr inside = within(noise->support(), residual);
  if (inside.varies(graph::by_parameter)) {
    observation.terms = {guarded_log_density(*noise, residual)};
  } else {
    observation.terms = noise->log_density(residual);
  }
  observation.outlier_probability = noise->outlier_probability(residual);
  if (!observation.measured.empty()) {
    for (Expr& term : observation.terms) term = inputs.settle(term);
    if (Expr& chance = observation.outlier_probability) chance = inputs.settle(chance);
  }
  observation.requirements.insert(
      observation.requirements.begin(),
      {observation.observed, noise->discrete() ? Rule::count : Rule::finite, name, left});
  add_requirement(source, observation.requirements,
                  {inside, Rule::holds, name + " lies outside the range of its distribution",
                   observation.span});
}

}  // namespace inlier::model
