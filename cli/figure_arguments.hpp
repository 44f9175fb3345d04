// The options for drawing.
#pragma once

#include <CLI/CLI.hpp>

#include "arguments.hpp"

namespace inlier::cli {

/// Parsing then fills `arguments.figure_changes`.
void add_drawing(CLI::App& command, Arguments& arguments);

}  // namespace inlier::cli
