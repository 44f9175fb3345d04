// Matches the arguments of a call to their places.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "language/syntax.hpp"
#include "model/definition.hpp"

namespace inlier::model {

struct Argument {
  std::string name;
  Rule rule = Rule::finite;
  bool optional = false;
};

/// For each place, which of the call's children fills it. Fails on any that is unknown or given
/// twice, or is missing and not optional.
std::vector<std::optional<std::size_t>> match_arguments(const language::Source& source,
                                                        const language::Node& call,
                                                        std::span<const Argument> arguments);

}  // namespace inlier::model
