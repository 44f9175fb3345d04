// What an expression in a model stands for: a number, a distribution or a kernel.
#pragma once

#include <vector>

#include "language/syntax.hpp"
#include "model/definition.hpp"

namespace inlier::model {

inline constexpr int largest_value = 256;

struct Value {
  Expr number;
  graph::DistributionPtr distribution;
  std::vector<Requirement> requirements;
  int size = 1;  ///< Grows with the work of writing the distribution or the kernel out.
  gp::KernelPtr kernel;
  std::vector<gp::Process> processes;  ///< Added to the number or the distribution.
  Limits limits;
  double weight = 1;                       ///< From tempered(…).
  std::optional<Measurement> measurement;  ///< Only straight from the call of measured(…).
};

/// These fail, pointing at `node`, if the value is of another kind or holds a Gaussian process.
Expr as_number(const language::Source& source, const language::Node& node, const Value& value);
const graph::DistributionPtr& as_distribution(const language::Source& source,
                                              const language::Node& node, const Value& value);

/// Checks a constant at once, and keeps any other requirement for later.
void add_requirement(const language::Source& source, std::vector<Requirement>& list,
                     Requirement requirement);

}  // namespace inlier::model
