// The points behind interp(…).
#pragma once

#include "graph/lookup.hpp"
#include "inlier/table.hpp"
#include "model/definition.hpp"
#include "simd/bound_program.hpp"

namespace inlier::model {

/// From these rows, in any order. Fails, naming the row, unless they describe one curve.
std::unique_ptr<const graph::Lookup> lookup_for(const Definition& definition, const Points& points,
                                                const Table& table, const simd::Data& data,
                                                const std::vector<bool>& rows);

}  // namespace inlier::model
