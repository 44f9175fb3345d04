// The families of counts. An argument out of its range makes the probability NaN or zero.
#pragma once

#include "graph/distribution.hpp"

namespace inlier::graph {

DistributionPtr poisson(Expr rate);
DistributionPtr bernoulli(Expr p);
DistributionPtr binomial(Expr trials, Expr p);
/// Its variance is mean + mean²/dispersion.
DistributionPtr negative_binomial(Expr mean, Expr dispersion);

}  // namespace inlier::graph
