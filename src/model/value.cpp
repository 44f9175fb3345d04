#include "model/value.hpp"

#include "model/rules.hpp"

namespace inlier::model {
namespace {

void refuse_processes(const language::Source& source, const language::Node& node,
                      const Value& value) {
  if (value.kernel) source.fail(node.span, "a kernel goes inside gp(…)");
  if (!value.processes.empty()) {
    source.fail(node.span,
                "a Gaussian process can only be scaled, and added to a curve and to noise, "
                "as in: y ~ a*x + gp(…) + normal(0, sd)");
  }
}

}  // namespace

Expr as_number(const language::Source& source, const language::Node& node, const Value& value) {
  refuse_processes(source, node, value);
  if (!value.number) source.fail(node.span, "a number is needed here, but this is a distribution");
  return value.number;
}

const graph::DistributionPtr& as_distribution(const language::Source& source,
                                              const language::Node& node, const Value& value) {
  refuse_processes(source, node, value);
  if (!value.distribution) {
    source.fail(
        node.span,
        "a distribution is needed here. For a curve with noise, write: curve + normal(0, sd)");
  }
  return value.distribution;
}

void add_requirement(const language::Source& source, std::vector<Requirement>& list,
                     Requirement requirement) {
  if (const std::optional<double> value = requirement.value.number()) {
    if (!satisfies(requirement.rule, *value)) {
      source.fail(requirement.span, complaint(requirement, *value));
    }
  } else {
    list.push_back(std::move(requirement));
  }
}

}  // namespace inlier::model
