// Tables that are not lines of text.
#pragma once

#include <filesystem>

#include "inlier/table.hpp"
#include "table/input.hpp"

namespace inlier::table {

Table read_votable(Input& input, const ReadOptions& options);
/// `file` is where the same bytes lie on disk, or empty; then they are held in memory.
Table read_fits(Input& input, const std::filesystem::path& file, const ReadOptions& options);
Table read_xlsx(Input& input, const ReadOptions& options);

}  // namespace inlier::table
