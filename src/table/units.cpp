#include "table/units.hpp"

#include <algorithm>
#include <string>

#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::table {
namespace {

// `list` has a space before and after each word.
bool is_among(std::string_view word, std::string_view list) {
  return !word.contains(' ') && list.contains(std::string(" ").append(word).append(" "));
}

bool is_symbol(std::string_view word) {
  return is_among(word, " m s g Hz N Pa J W V A K C F T L l mol M eV Jy pc yr Ω bar rad sr ");
}

}  // namespace

NameAndUnit split_unit(std::string_view name) {
  constexpr std::string_view functions = " log log10 log2 lg ln exp sin cos tan sqrt abs f e ";
  if (const std::size_t slash = name.find(" / ");
      slash != std::string_view::npos && slash > 0 &&
      unit_likeness(name.substr(slash + 3)) != UnitLikeness::none) {
    return {name.substr(0, slash), name.substr(slash + 3)};
  }
  if (!name.ends_with(')') && !name.ends_with(']')) return {name};
  const char closing = name.back();
  const char opening = closing == ')' ? '(' : '[';
  std::size_t start = name.size() - 1;
  for (int depth = 1; depth > 0 && start > 0;) {
    --start;
    depth += static_cast<int>(name[start] == closing) - static_cast<int>(name[start] == opening);
  }
  const std::string_view bare = trimmed(name.substr(0, start));
  const bool applied = bare.size() == start && closing == ')' &&
                       is_among(lower_case(bare), functions) &&
                       unit_likeness(unit_in(name.substr(start))) != UnitLikeness::surely;
  if (bare.empty() || bare.ends_with('_') || applied) return {name};
  return {bare, unit_in(name.substr(start))};
}

bool is_bracketed(std::string_view cell) {
  return (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

std::string_view unit_in(std::string_view cell) {
  if (is_bracketed(cell)) cell = trimmed(cell.substr(1, cell.size() - 2));
  return is_placeholder(cell) ? "" : cell;
}

UnitLikeness unit_likeness(std::string_view cell) {
  constexpr std::string_view sure_words =
      " mmag deg arcsec arcmin mas sec cts adu dex ppm ppb px pix au a.u. arb. unitless erg msun "
      "rpm psi db degc degf å seconds volts metres meters kelvin ";
  constexpr std::string_view other_words =
      " d h hr min mag day days second minute minutes hour hours year years degree degrees count "
      "counts ct pixel pixels arb unit units none angstrom utc volt metre meter ohm celsius ";
  if (cell.empty()) return UnitLikeness::none;
  const std::string word = lower_case(cell);
  if (is_bracketed(cell) || is_among(word, sure_words) || cell == "%" || cell.starts_with("°")) {
    return UnitLikeness::surely;
  }
  if (is_symbol(cell)) return cell.size() > 1 ? UnitLikeness::surely : UnitLikeness::maybe;
  for (const std::string_view prefix : {"k", "M", "G", "c", "m", "µ", "μ", "u", "n", "p"}) {
    if (cell.starts_with(prefix) && is_symbol(cell.substr(prefix.size()))) {
      return UnitLikeness::surely;
    }
  }
  // A product or a ratio is known by its first factor: km/s, m^2, m s-1.
  if (const std::size_t end = cell.find_first_of("/^* ");
      end != std::string_view::npos && end + 1 < cell.size()) {
    const std::string_view first = cell.substr(0, end);
    if (first == "1" || first == "e-" || unit_likeness(first) != UnitLikeness::none) {
      return cell[end] == ' ' ? UnitLikeness::maybe : UnitLikeness::surely;
    }
  }
  return is_among(word, other_words) ? UnitLikeness::maybe : UnitLikeness::none;
}

}  // namespace inlier::table
