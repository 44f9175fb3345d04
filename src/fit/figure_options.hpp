// What the names in the figures' options stand for.
#pragma once

#include "inlier/options.hpp"
#include "model/problem.hpp"

namespace inlier::fitting {

/// Throws `Error` for a column that will not serve, or a name that none of the problems has.
/// If `reopened`, their tables are what was saved of the fitted one.
void check_figure_options(std::span<const model::Problem* const> problems,
                          const FigureOptions& options, bool reopened = false);

/// Without the names that only other models have.
FigureOptions figure_options_for(const model::Problem& problem, FigureOptions options);
/// The same, with the fit's threads.
FigureOptions figure_options_for(const model::Problem& problem, const Options& options);

/// From the fitted table, or else from that of the options. Null for an empty name, or for the row
/// number.
const Column* named_column(const std::string& name, const Table& fitted,
                           const FigureOptions& options);

std::vector<bool> marked_rows(const Column& column, const Table& table);

}  // namespace inlier::fitting
