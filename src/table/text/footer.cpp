#include "table/text/footer.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/limits.hpp"
#include "table/text/blocks.hpp"

namespace inlier::table {
namespace {

enum class Role : std::uint8_t {
  row,
  blank,
  within_footer,  ///< A row, unless a footer has begun.
  after_blank,    ///< Begins a footer if a blank line is above it.
  begins_footer,
};

// Among labels, the short ones may well name something else.
Role role_of_summary(std::string_view cell, bool among_numbers) {
  constexpr std::array<std::string_view, 10> plain = {"total",   "totals",  "grand total", "sum",
                                                      "mean",    "average", "median",      "stdev",
                                                      "std dev", "stddev"};
  constexpr std::array<std::string_view, 6> brief = {"avg", "min", "max", "std", "sd", "count"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const std::string word = lower_case(cell);
  if (std::ranges::contains(plain, word)) return Role::begins_footer;
  if (!std::ranges::contains(brief, word)) return Role::row;
  return among_numbers ? Role::begins_footer : Role::after_blank;
}

// A number that was cut, such as 4.5e, is no prose.
bool has_prose_among_numbers(const Record& record, const Profile& profile) {
  for (std::size_t i = 0; i < std::min(record.cells.size(), profile.width()); ++i) {
    if (profile.numeric[i] && record.kinds[i] == Kind::word &&
        !std::string_view("0123456789+-.").contains(record.cells[i].front())) {
      return true;
    }
  }
  return false;
}

Role role_of_uneven(const Record& record, std::string_view line, const Layout& layout,
                    bool starts_with_word) {
  const Profile& profile = layout.profile;
  if (record.values == 0) {
    return cells_by_position(line, layout.spans, profile) ? Role::after_blank : Role::begins_footer;
  }
  const bool has_prose = has_prose_among_numbers(record, profile);
  const std::size_t numeric = profile.numeric_columns();
  // With all of a row's numbers, it is a row whose label has a separator in it.
  const bool has_labels = numeric < profile.width();
  if ((has_labels && record.values >= numeric && record.words <= 3 &&
       record.cells.size() > profile.width()) ||
      (cells_by_position(line, layout.spans, profile) && (has_labels || !has_prose))) {
    return Role::row;
  }
  if (!has_prose) return starts_with_word ? Role::within_footer : Role::row;
  return record.values > record.words && !starts_with_word ? Role::row : Role::begins_footer;
}

Role role_of(std::string_view line, const Layout& layout) {
  if (is_comment(line) || is_rule(line)) return Role::blank;
  const Profile& profile = layout.profile;
  std::optional<std::vector<std::string>> cells = split(line, layout.dialect);
  if (cells && cells->size() != profile.width() && layout.dialect.spaced()) {
    cells = split(line, {white_space});
  }
  if (!cells || std::ranges::count(line, '"') % 2 == 1) return Role::row;
  const Record record(std::move(*cells));
  if (record.filled == 0) return Role::blank;
  if (record.words == 0 || std::ranges::contains(layout.header_rows, record.cells)) {
    return Role::row;
  }
  const auto first = std::ranges::find_if_not(record.cells, &std::string::empty);
  const auto column = static_cast<std::size_t>(first - record.cells.begin());
  const bool starts_with_word = record.kinds[column] == Kind::word;
  const bool among_numbers = column < profile.width() && profile.numeric[column];
  if (const Role role = role_of_summary(*first, among_numbers);
      role != Role::row && profile.width() > 1) {
    return role;
  }
  if (!record.fits(profile.width())) return role_of_uneven(record, line, layout, starts_with_word);
  const bool has_prose = has_prose_among_numbers(record, profile);
  if (record.values > 0) {
    if (!starts_with_word || !has_prose) return Role::row;
    return first->contains(':') ? Role::after_blank : Role::within_footer;
  }
  if (profile.is_padded(record) && !among_numbers) {
    return first->contains(':') ? Role::begins_footer : Role::after_blank;
  }
  if (!has_prose) return Role::row;
  const bool is_sentence = line.contains(' ') && (record.filled == 1 || layout.dialect.spaced());
  return is_sentence || profile.is_padded(record) ? Role::begins_footer : Role::after_blank;
}

}  // namespace

std::size_t footer_start(std::string_view text, const Layout& layout) {
  std::size_t start = text.size();
  std::size_t if_after_blank = text.size();
  for (std::size_t end = text.size(); end > 0;) {
    const std::size_t begin = end > 1 ? text.rfind('\n', end - 2) + 1 : 0;
    if (text.size() - begin > longest_footer) break;
    const std::string_view line = first_line(text.substr(begin));
    const Role role = role_of(line, layout);
    if (role == Role::row) break;
    if (role == Role::blank) start = std::min(start, if_after_blank);
    if (role == Role::begins_footer || (role == Role::blank && is_rule(line))) start = begin;
    if_after_blank = role == Role::after_blank ? begin : text.size();
    end = begin;
  }
  return start;
}

}  // namespace inlier::table
