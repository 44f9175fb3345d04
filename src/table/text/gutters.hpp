// Reads aligned text by the blank gutters that run through its header and all its rows.
#pragma once

#include <optional>

#include "table/text/reading.hpp"

namespace inlier::table {

/// Its first record is the header. Nothing unless there are labels, and a name over each column.
std::optional<Reading> read_by_gutters(const Reading& spaced);

}  // namespace inlier::table
