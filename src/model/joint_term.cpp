#include "model/joint_term.hpp"

#include <algorithm>

#include "model/function_term.hpp"
#include "model/process_plan.hpp"
#include "model/process_term.hpp"

namespace inlier::model {

std::size_t joint_width(const Problem& problem) {
  std::size_t width = simd::chosen_instruction_set().lanes;
  for (const Observation& observation : problem.definition.observations) {
    if (observation.processes.empty()) continue;
    width = std::min(width, ProcessPlan::of(problem, observation).widest);
  }
  return width;
}

JointTerms joint_terms(const Problem& problem, ExtendedData& extended, std::size_t width,
                       const Rewrite& rewrite) {
  JointTerms terms;
  if (problem.function != nullptr) terms.push_back(function_term(problem, width, rewrite));
  for (const Observation& observation : problem.definition.observations) {
    if (observation.processes.empty()) continue;
    terms.push_back(ProcessTerm::of(problem, observation, extended, width, rewrite));
  }
  return terms;
}

}  // namespace inlier::model
