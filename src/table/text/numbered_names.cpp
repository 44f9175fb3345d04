#include "table/text/numbered_names.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/units.hpp"

namespace inlier::table {

std::optional<std::vector<Field>> numbered_names(std::span<const std::string_view> lines,
                                                 std::size_t width) {
  std::vector<Field> fields;
  std::size_t described = 0;
  const auto continue_to = [&](std::size_t count) {
    for (std::size_t i = 1; fields.size() < count; ++i) {
      const Field& first = fields[fields.size() - i];
      fields.push_back({fmt::format("{}_{}", first.name, i), first.unit});
    }
  };
  for (std::string_view line : lines) {
    if (!line.starts_with('#')) continue;
    line.remove_prefix(1);
    const std::optional<std::size_t> number = parse_count(take_word(line));
    const std::string_view name = take_word(line);
    if (!number || name.empty() || !is_letter(name.front())) continue;
    if (*number <= fields.size() || *number > (fields.empty() ? 1 : width)) return std::nullopt;
    continue_to(*number - 1);
    const std::size_t bracket = line.ends_with(']') ? line.rfind('[') : std::string_view::npos;
    fields.push_back(
        {std::string(name),
         std::string(bracket == std::string_view::npos ? "" : unit_in(line.substr(bracket)))});
    ++described;
  }
  if (described < 2) return std::nullopt;
  continue_to(width);
  return fields;
}

}  // namespace inlier::table
