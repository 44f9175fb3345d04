// The correlations that --covariance gave, as a list of the pairs of rows that have any.
#pragma once

#include <filesystem>
#include <ostream>

#include "fit/contents.hpp"

namespace inlier::store {

/// The names of the columns that the model reads and that have some.
std::vector<std::string> correlated_columns(const Fit::Contents& fit);

void write_correlations(const Fit::Contents& fit, std::ostream& out);
/// Those of this column, for a table of so many rows.
void read_correlations(const std::filesystem::path& file, std::size_t rows, Column& column);

}  // namespace inlier::store
