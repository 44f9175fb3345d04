// The options that say how to read a table.
#pragma once

#include <CLI/CLI.hpp>

#include "arguments.hpp"

namespace inlier::cli {

void add_reading(CLI::App& command, Arguments& arguments);
/// --data and --covariance.
void add_more_tables(CLI::App& command, Arguments& arguments);

}  // namespace inlier::cli
