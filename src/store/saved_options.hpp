// The figures' options in a saved fit, with the columns that only they read.
#pragma once

#include <filesystem>
#include <ostream>

#include "fit/contents.hpp"

namespace inlier::store {

/// Those that points.csv does not have.
std::vector<const Column*> overlay_columns(const Fit::Contents& fit);

void write_options(const Fit::Contents& fit, std::ostream& out);
void write_overlay(const Fit::Contents& fit, std::ostream& out);

/// For a fit whose table and parameters are read. One saved without options keeps the defaults.
void read_options(const std::filesystem::path& folder, Fit::Contents& fit);

}  // namespace inlier::store
