// For files that hold several tables.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace inlier::table {

/// By its name in any case, or its number.
bool is_chosen(std::string_view choice, std::string_view name, std::size_t number);
/// "2 (GTI)", or "2" if it has no name.
std::string part_title(std::size_t number, std::string_view name);

[[noreturn]] void refuse_choice(const std::string& source, std::string_view option,
                                std::string_view choice, std::span<const std::string> titles);
std::string note_on_other_parts(const std::string& source, std::string_view option,
                                const std::string& chosen, std::span<const std::string> titles);
std::string note_on_arrays(const std::string& source, std::span<const std::string> columns);

}  // namespace inlier::table
