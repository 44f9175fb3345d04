#include "model/rules.hpp"

#include <fmt/format.h>

#include <cmath>

namespace inlier::model {

bool satisfies(Rule rule, double value) {
  if (!std::isfinite(value)) return false;
  switch (rule) {
    case Rule::finite: return true;
    case Rule::non_negative: return value >= 0;
    case Rule::probability: return value >= 0 && value <= 1;
    case Rule::count: return value >= 0 && value == std::floor(value);
    default: return value > 0;
  }
}

std::string complaint(const Requirement& requirement, double value) {
  std::string_view wanted = "a finite number";
  if (requirement.rule == Rule::holds) return requirement.what;
  if (requirement.rule == Rule::positive && value < 1) wanted = "positive";
  if (requirement.rule == Rule::non_negative && value < 0) wanted = "zero or more";
  if (requirement.rule == Rule::probability) wanted = "between 0 and 1";
  if (requirement.rule == Rule::count) wanted = "a whole number, zero or more";
  return fmt::format("{} is {:.10g}, but must be {}", requirement.what,
                     std::isnan(value) ? std::abs(value) : value, wanted);
}

}  // namespace inlier::model
