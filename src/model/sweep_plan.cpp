#include "model/sweep_plan.hpp"

namespace inlier::model {
namespace {

std::vector<Expr> outputs_of(const ProcessTerm& term, std::span<const NoisePart> parts,
                             const Rewrite& rewrite) {
  const Observation& observation = term.observation();
  const Expr deviation =
      simd::RowProgram::feed(observation.curve.graph(), term.problem().binding.data, 0);
  std::vector<Expr> all = {observation.observed - observation.curve, observation.location(),
                           rounding_variance(observation, term.order().count),
                           provisional_log_weight(parts, deviation)};
  for (const NoisePart& part : parts) {
    all.insert(all.end(), {part.log_weight, part.mean, part.sd, part.freedom, part.log_peak,
                           part.stretch, part.centre_slope});
  }
  std::ranges::transform(all, all.begin(), rewrite);
  return all;
}

}  // namespace

SweepPlan::SweepPlan(const ProcessTerm& of, Suspicion guess, const Rewrite& rewrite)
    : term(of),
      suspicion(std::move(guess)),
      parts(noise_parts(of.observation())),
      program(of.problem().binding.data, of.order(), outputs_of(of, parts, rewrite), 1,
              /*differentiable=*/false),
      extended(of.problem()) {
  const Expr noise = extended.add_parameter(of.problem().dimension());
  for (const NoisePart& part : parts) {
    log_densities.push_back(
        part.law == gp::Law::other ? rewrite(guarded_log_density(*part.of_latent, noise)) : noise);
  }
}

}  // namespace inlier::model
