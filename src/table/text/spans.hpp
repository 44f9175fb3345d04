// Cells that are told by their position in the line.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/text/cursor.hpp"
#include "table/text/reading.hpp"

namespace inlier::table {

/// Tabs and quotes make positions meaningless.
bool has_positions(std::string_view line);
std::vector<Span> words_of(std::string_view line);

/// Untrimmed, and shorter where the line is. `ascii` says whether the line is.
std::string_view slice(std::string_view line, Span span, bool ascii);

/// Where the columns of aligned text stand, from `first_line` on; empty if they are not aligned.
std::vector<Span> aligned_spans(const Reading& reading, const Profile& profile,
                                std::size_t first_line);

/// The cells of an aligned line that has blanks or labels with spaces; nothing if it is in doubt.
std::optional<std::vector<Cell>> cells_by_position(std::string_view line,
                                                   std::span<const Span> spans,
                                                   const Profile& profile);

}  // namespace inlier::table
