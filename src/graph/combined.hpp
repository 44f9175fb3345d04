// Distributions made from others.
#pragma once

#include <vector>

#include <functional>
#include "graph/distribution.hpp"

namespace inlier::graph {

/// shift + scale·X, for a continuous X.
DistributionPtr affine(DistributionPtr inner, Expr shift, Expr scale);

/// Both limits are included, which matters for counts. Its density holds at any depth in a tail,
/// but its draws need the range to keep more than about 1e-10 of the upper one.
DistributionPtr truncated(DistributionPtr inner, Support limits);

/// Both parts are proper, and both discrete or both continuous.
DistributionPtr mixture(DistributionPtr first, DistributionPtr second, Expr weight_of_second);
DistributionPtr outliers(DistributionPtr good, DistributionPtr bad, Expr fraction);

/// Where `upper` is 1, its density at x is the chance of x or less; where `lower` is, of x or more.
DistributionPtr censored(DistributionPtr inner, Expr upper, Expr lower);

/// One of the distributions that a row may have come from.
struct Component {
  Expr weight;
  DistributionPtr distribution;
  bool bad = false;
};
/// Opens up every mixture.
std::vector<Component> components(const DistributionPtr& distribution);

/// The same mixture of other components.
using PartMap = std::function<DistributionPtr(const DistributionPtr& part, bool bad)>;
DistributionPtr map_parts(const DistributionPtr& distribution, const PartMap& change);
/// Without the components that are outliers.
DistributionPtr good_part(const DistributionPtr& distribution);

/// distribution = curve + noise, where `curve` gathers all that was added to it.
struct CurveAndNoise {
  Expr curve;
  DistributionPtr noise;
};
CurveAndNoise split_curve(const DistributionPtr& distribution);

}  // namespace inlier::graph
