#include "catalogue/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <compare>
#include <optional>

#include "inlier/catalogue.hpp"
#include "support/checksum.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier {
namespace catalogue {
namespace {

// A run of digits without its leading zeros, or else one character.
std::string_view take_piece(std::string_view& text) {
  const auto digits = std::ranges::find_if_not(text, table::is_digit) - text.begin();
  std::string_view piece = text.substr(0, std::max<std::size_t>(digits, 1));
  text.remove_prefix(piece.size());
  while (piece.size() > 1 && piece.front() == '0') piece.remove_prefix(1);
  return piece;
}

std::weak_ordering natural_order(std::string_view first, std::string_view second) {
  while (!first.empty() && !second.empty()) {
    const std::string_view a = take_piece(first);
    const std::string_view b = take_piece(second);
    const bool are_numbers = table::is_digit(a.front()) && table::is_digit(b.front());
    if (are_numbers && a.size() != b.size()) return a.size() <=> b.size();
    if (a != b) return a <=> b;
  }
  return first.size() <=> second.size();
}

std::weak_ordering order_of_cells(const std::string& first, const std::string& second) {
  const std::optional<double> a = table::parse_number(first);
  const std::optional<double> b = table::parse_number(second);
  if (a.has_value() != b.has_value())
    return a ? std::weak_ordering::less : std::weak_ordering::greater;
  const std::weak_ordering order = a && b ? std::weak_order(*a, *b) : natural_order(first, second);
  return std::is_neq(order) ? order : first <=> second;
}

}  // namespace

std::string text_of(const Label& label) {
  Label cells = label;
  for (std::string& cell : cells) {
    if (cells.size() > 1 && cell.contains(',')) cell = fmt::format(R"("{}")", cell);
  }
  return fmt::format("{}", fmt::join(cells, ","));
}

bool comes_before(const Label& first, const Label& second) {
  return std::is_lt(std::lexicographical_compare_three_way(
      first.begin(), first.end(), second.begin(), second.end(), order_of_cells));
}

std::uint64_t seed_for(const Label& label, std::uint64_t seed) {
  const std::uint32_t stream = Checksum().add_text(composed(text_of(label))).value();
  // Short enough for any reader of JSON to hold exactly.
  return sampling::Random(seed, sampling::Purpose::group, stream)() >> 16U;
}

}  // namespace catalogue

std::filesystem::path Catalogue::folder_of_group(const std::filesystem::path& folder,
                                                 std::string_view label) {
  constexpr std::size_t longest = 100;
  std::string name(label.substr(0, longest));
  for (char& c : name) {
    const bool is_inner_mark = &c != name.data() && std::string_view(".+-,").contains(c);
    if (!table::is_letter(c) && !table::is_digit(c) && !is_inner_mark) c = '_';
  }
  if (name != label) name += fmt::format("-{:08x}", Checksum().add_text(label).value());
  return folder / "groups" / name;
}

}  // namespace inlier
