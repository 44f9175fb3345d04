// The numbers behind a column leaf.
#pragma once

#include <span>
#include <string>

#include "model/binding.hpp"
#include "model/dependencies.hpp"

namespace inlier::model {

/// Those that are not the table's own are kept in the binding.
std::span<const double> column_values(const Definition& definition, const ColumnSource& source,
                                      const Table& table, Binding& binding);

/// "no row has instrument = 'HARP'. Did you mean 'HARPS'?"
std::string missing_label(const Table& table, std::size_t column, const std::string& label);

/// Fails if these belong to several tables of a stack, which have no row in common.
void require_one_table(const Definition& definition, const Table& table, const Dependencies& needs,
                       Span span);

}  // namespace inlier::model
