// The options that make a catalogue.
#pragma once

#include <CLI/CLI.hpp>

#include "arguments.hpp"

namespace inlier::cli {

void add_grouping(CLI::App& command, Arguments& arguments);

}  // namespace inlier::cli
