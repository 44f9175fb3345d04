// True values, laid over a panel.
#pragma once

#include "figure/layout.hpp"
#include "figure/palette.hpp"
#include "figure/scene.hpp"

namespace inlier::figure {

/// A line through each group's values where x settles the curve, and else a cross for each row.
Key add_truth(Panel& panel, const Scene& scene, std::span<const double> y, Colour colour = green);

}  // namespace inlier::figure
