// What CSV does not say about the columns that a fit keeps: their units and types.
#pragma once

#include <span>
#include <string>

#include "inlier/table.hpp"
#include "store/json_fields.hpp"
#include "table/column_builder.hpp"

namespace inlier::store {

/// By name. Plain numbers and text with no unit have no entry.
Json traits_of(std::span<const Column* const> columns);

/// `holder` may have the traits under "columns".
Column restored(table::ColumnBuilder cells, const std::string& name, const nlohmann::json& holder);

}  // namespace inlier::store
