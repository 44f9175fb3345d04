#include "table/formats/parts.hpp"

#include <fmt/format.h>

#include "inlier/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::table {

bool is_chosen(std::string_view choice, std::string_view name, std::size_t number) {
  return lower_case(choice) == lower_case(name) || parse_count(choice) == number;
}

std::string part_title(std::size_t number, std::string_view name) {
  return name.empty() ? std::to_string(number) : fmt::format("{} ({})", number, printable(name));
}

void refuse_choice(const std::string& source, std::string_view option, std::string_view choice,
                   std::span<const std::string> titles) {
  throw Error(fmt::format("{} {} is not a table in {}, which has {}", option, in_quotes(choice),
                          source, titles.empty() ? "none" : listed(titles)));
}

std::string note_on_other_parts(const std::string& source, std::string_view option,
                                const std::string& chosen, std::span<const std::string> titles) {
  return fmt::format("{} has {}: {}. This is {}; {} chooses another.", source,
                     counted(titles.size(), option == "--sheet" ? "sheet" : "table"),
                     listed(titles, 8), chosen, option);
}

std::string note_on_arrays(const std::string& source, std::span<const std::string> columns) {
  return fmt::format("These columns of {} hold arrays or complex numbers and were left out: {}.",
                     source, listed(columns, 8));
}

}  // namespace inlier::table
