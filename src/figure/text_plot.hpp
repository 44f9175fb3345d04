// Plots made of characters, for a terminal.
#pragma once

#include "figure/scene.hpp"

namespace inlier::figure {

/// The rows and their fitted values, in under 80 columns.
std::string text_plot(const Scene& scene);

/// A histogram of some finite draws, in a few characters.
std::string sparkline(std::span<const double> draws);

}  // namespace inlier::figure
