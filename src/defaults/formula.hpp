// Numbers and expressions of the graph as text in the model language.
#pragma once

#include <map>
#include "inlier/table.hpp"
#include "model/definition.hpp"

namespace inlier::defaults {

/// To three figures.
std::string roughly(double value);
/// Rounded down (`direction` -1), up (1) or to the nearest (0), by less than `room`.
double nearest_round(double value, double room, int direction = 0);
std::string rounded(double value, double room, int direction = 0);

/// Nothing if it reads a vector or a label, or would be very long. `in_place` gives the text of
/// some nodes.
std::optional<std::string> formula(graph::Expr expression, const model::Definition& definition,
                                   const Table& table,
                                   const std::map<graph::Id, std::string>& in_place = {});

}  // namespace inlier::defaults
