// One go at a posterior, in one set of coordinates: search, warm up, sample, judge.
#pragma once

#include <optional>

#include "fit/job.hpp"
#include "fit/outcome.hpp"
#include "model/coordinates.hpp"

namespace inlier::fitting {

enum class Patience : std::uint8_t {
  /// Gives nothing at the first sign that other coordinates would do better.
  none,
  /// Answers divergences with smaller steps, and always gives an outcome.
  full,
};

std::optional<Outcome> attempt(Job& job, model::Space space, Patience patience,
                               const model::Straightening& straightening);

}  // namespace inlier::fitting
