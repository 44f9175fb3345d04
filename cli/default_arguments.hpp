// The options about what a model leaves out.
#pragma once

#include <CLI/CLI.hpp>

#include "inlier/options.hpp"

namespace inlier::cli {

/// `has_line` if the command may be given no model.
void add_defaults(CLI::App& command, Defaults& choices, bool has_line);

}  // namespace inlier::cli
