#include "defaults/row_lists.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace inlier::defaults {

std::vector<std::size_t> get_row_numbers(std::span<const std::uint32_t> rows, const Table& table) {
  std::vector<std::size_t> numbers;
  for (const std::uint32_t row : rows) numbers.push_back(table.number(row));
  std::ranges::sort(numbers);
  return numbers;
}

std::string format_row_condition(std::span<const std::uint32_t> rows, const Table& table) {
  const std::vector<std::size_t> all = get_row_numbers(rows, table);
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < all.size(); first = ++last) {
    while (last + 1 < all.size() && all[last + 1] == all[last] + 1) ++last;
    runs.push_back(first == last ? fmt::format("row == {}", all[first])
                                 : fmt::format("{} <= row <= {}", all[first], all[last]));
  }
  return fmt::format("{}", fmt::join(runs, " or "));
}

}  // namespace inlier::defaults
