// Makes a line of names or units match the columns below it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "table/assembly.hpp"
#include "table/text/reading.hpp"

namespace inlier::table {

/// One named after each cell.
std::vector<Field> as_fields(const std::vector<std::string>& cells);

/// A field for each column, or nothing if the line has too many cells or too few.
std::optional<std::vector<Field>> fields_in(const Record& record, const Reading& reading,
                                            const Profile& profile);
/// Likewise, but all must be words.
std::optional<std::vector<Field>> fields_in_comment(std::string_view comment,
                                                    const Reading& reading, const Profile& profile);

}  // namespace inlier::table
