// How much of a scene to show: all of it but the points that would flatten the rest.
#pragma once

#include "figure/scene.hpp"

namespace inlier::figure {

/// From the first to the last of the rows in view, without a margin.
Range x_extent(const Scene& scene);

AxisPlan x_view(const Scene& scene);
/// `also` is kept in view.
AxisPlan y_view(const Scene& scene, Range also = {});
/// For `values` that scatter about `level`, such as residuals.
AxisPlan view_about(const Scene& scene, std::span<const double> values, double level,
                    AxisPlan plan);

}  // namespace inlier::figure
