// The values that a parameter may take, from how the model uses it.
#pragma once

#include "model/definition.hpp"

namespace inlier::defaults {

struct Use {
  enum class Range : std::uint8_t { any, positive, probability };

  Range range = Range::any;
  /// The first argument of a distribution that restricts it, and whose that is; or null.
  const model::Requirement* argument = nullptr;
  const model::Factor* owner = nullptr;
};

/// A factor of a scale, a rate or a probability gets that range. One whose sign changes nothing is
/// positive.
Use use_of(const model::Definition& definition, std::size_t unknown);

}  // namespace inlier::defaults
