// A known covariance of a table's errors. `Table::with_covariance` is defined beside it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "inlier/table.hpp"

namespace inlier::model {

/// From a symmetric matrix with ones on its diagonal. Fails unless it is positive definite.
std::shared_ptr<const Column::Correlations> correlations_from(std::size_t size,
                                                              std::vector<double> values,
                                                              const std::string& source);

/// The column that has the correlations for the table of this row, if any.
std::optional<std::size_t> covariance_column(const Table& table, std::size_t row);

}  // namespace inlier::model
