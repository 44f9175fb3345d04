// Finds the expression and the row behind a density that is not finite.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/problem.hpp"

namespace inlier::model {

/// Fails at the first cell or data expression that its distribution cannot take.
void check_data(const Problem& problem);

enum class Checked : std::uint8_t { all, arguments };

/// Why the density is not finite at these values of the parameters; nothing if it is.
std::optional<std::string> explain_density(const Problem& problem,
                                           std::span<const double> parameters,
                                           Checked checked = Checked::all);

}  // namespace inlier::model
