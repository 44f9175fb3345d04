// The continuous families. An argument out of its range makes the density NaN or zero.
#pragma once

#include "graph/distribution.hpp"

namespace inlier::graph {

DistributionPtr normal(Expr mean, Expr sd);
DistributionPtr half_normal(Expr sd);
DistributionPtr log_normal(Expr mu, Expr sigma);
DistributionPtr split_normal(Expr mode, Expr sd_low, Expr sd_high);
DistributionPtr uniform(Expr low, Expr high);
DistributionPtr log_uniform(Expr low, Expr high);
DistributionPtr student_t(Expr nu, Expr location, Expr scale);
DistributionPtr cauchy(Expr location, Expr scale);
DistributionPtr half_cauchy(Expr scale);
DistributionPtr laplace(Expr location, Expr scale);
DistributionPtr exponential(Expr rate);
DistributionPtr gamma(Expr shape, Expr rate);
DistributionPtr inv_gamma(Expr shape, Expr scale);
DistributionPtr beta(Expr a, Expr b);
/// Density 1, and not normalised.
DistributionPtr flat(Graph& graph, Support support = {});

}  // namespace inlier::graph
