#include "table/cell.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <cmath>
#include "support/text.hpp"
#include "table/leading_number.hpp"

namespace inlier::table {
namespace {

constexpr std::size_t longest_number = 64;

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// Rewrites a number as programs print it, a part at a time.
class Respeller {
 public:
  Respeller(std::string_view cell, Decimal mark)
      : rest_(cell), mark_(mark == Decimal::point ? "." : ",") {}

  std::optional<double> number() {
    sign();
    if (!whole_part()) return std::nullopt;
    if (take(rest_, mark_)) {
      put('.');
      if (digits() == 0 && mark_ == ",") return std::nullopt;
    }
    if (!rest_.empty() && std::string_view("eEdD").contains(rest_.front())) {
      rest_.remove_prefix(1);
      put('e');
      sign();
      digits();
    }
    return rest_.empty() ? parse_number({plain_.data(), size_}) : std::nullopt;
  }

 private:
  void put(char c) { plain_.at(size_++) = c; }

  void sign() {
    if (take(rest_, "-") || take(rest_, "−") || take(rest_, "–")) {
      put('-');
    } else {
      take(rest_, "+");
    }
  }

  std::size_t digits() {
    std::size_t count = 0;
    for (; count < rest_.size() && is_digit(rest_[count]); ++count) put(rest_[count]);
    rest_.remove_prefix(count);
    return count;
  }

  // One to three digits and then threes, all parted by the same separator.
  bool whole_part() {
    constexpr std::array<std::string_view, 8> separators = {",", ".",      " ",      "'",
                                                            "’", "\u00A0", "\u202F", "\u2009"};
    const bool leading_zero = rest_.starts_with('0');
    const std::size_t first = digits();
    if (rest_.empty() || rest_.starts_with(mark_)) return true;
    for (const std::string_view separator : separators) {
      while (separator != mark_ && take(rest_, separator)) {
        if (first == 0 || first > 3 || leading_zero || digits() != 3) return false;
        if (!rest_.starts_with(separator)) return true;
      }
    }
    return true;
  }

  std::string_view rest_;
  std::string_view mark_;
  std::array<char, longest_number> plain_{};
  std::size_t size_ = 0;
};

}  // namespace

std::optional<double> parse_number(std::string_view cell) {
  // Of words, only "inf" is a number.
  if (!cell.empty() && is_letter(cell.front()) && cell.front() != 'i' && cell.front() != 'I') {
    return std::nullopt;
  }
  const bool true_minus = take(cell, "−");
  if ((true_minus || take(cell, "+")) && cell.starts_with('-')) return std::nullopt;
  double value = 0;
  if (cell.empty() || leading_number(cell, value) != cell.size()) return std::nullopt;
  return true_minus ? -value : value;
}

std::optional<double> parse_number(std::string_view cell, Decimal mark) {
  if (cell.empty() || cell.size() > longest_number || is_letter(cell.front())) return std::nullopt;
  return Respeller(cell, mark).number();
}

std::optional<Limit> parse_limit(std::string_view cell) {
  const bool has_bar = cell.starts_with("≤") || cell.starts_with("≥");
  const bool upper = take(cell, "<") || take(cell, "≤");
  if (!upper && !take(cell, ">") && !take(cell, "≥")) return std::nullopt;
  const bool strict = !take(cell, "=") && !has_bar;
  cell = trimmed(cell);
  std::optional<double> value = parse_number(cell);
  if (!value && !parse_number(cell, Decimal::point)) value = parse_number(cell, Decimal::comma);
  if (!value && !parse_number(cell, Decimal::comma)) value = parse_number(cell, Decimal::point);
  return value && std::isfinite(*value) ? std::optional(Limit{*value, upper, strict})
                                        : std::nullopt;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, count);
  return error == std::errc() && stop == end ? std::optional(count) : std::nullopt;
}

bool may_group_thousands(std::string_view number) {
  const std::size_t size = number.size();
  if (size < 5 || number[size - 4] != '.') return false;
  std::size_t start = size - 4;
  while (start > 0 && is_digit(number[start - 1])) --start;
  return start + 4 < size && start + 7 >= size && number[start] != '0' &&
         is_digit(number[size - 3]) && is_digit(number[size - 2]);
}

bool is_identifier(std::string_view cell) {
  // A negative one needs a digit more: up to there, it may be how a double was printed.
  if (cell.size() > 17) take(cell, "-");
  return (cell.size() > 15 || (cell.size() > 1 && cell.front() == '0')) &&
         std::ranges::all_of(cell, is_digit);
}

bool is_label(std::string_view number) {
  const std::size_t point = number.find('.');
  const bool has_exponent = number.find_first_of("eE") != std::string_view::npos;
  if (point == std::string_view::npos) return has_exponent && !number.contains('+');
  const bool is_whole = number.find_last_not_of('0') == point;
  return !has_exponent && !is_whole && number.ends_with('0');
}

std::optional<bool> parse_truth(std::string_view cell) {
  if (cell.size() != 4 && cell.size() != 5) return std::nullopt;
  const std::string word = lower_case(cell);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 10> spellings = {"na",   "n/a",  "#n/a", "nan", "-nan",
                                                          "null", "<na>", "--",   "-",   "?"};
  return cell.empty() || (cell.size() <= 4 && cell != "Na" /* sodium */ &&
                          std::ranges::contains(spellings, lower_case(cell)));
}

bool is_placeholder(std::string_view cell) {
  constexpr std::array<std::string_view, 7> spellings = {"—", "–", "−", "…", "NaT", "+nan", "N.A."};
  return cell.find_first_not_of('-') == std::string_view::npos ||
         cell.find_first_not_of('.') == std::string_view::npos ||
         std::ranges::contains(spellings, cell);
}

}  // namespace inlier::table
