// Which parameters a curve is linear in.
#pragma once

#include <set>

#include "model/definition.hpp"

namespace inlier::model {

/// The location of each observation's good points.
std::vector<Expr> curves_of(const Definition& definition);

/// Of the candidates, in order, each that leaves all the curves linear in those taken so far.
std::set<std::size_t> linear_among(const Definition& definition, std::span<const Expr> curves,
                                   const std::set<std::size_t>& candidates);

}  // namespace inlier::model
