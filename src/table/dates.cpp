#include "table/dates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::table {
namespace {

namespace chrono = std::chrono;
using Microseconds = chrono::microseconds;

constexpr std::size_t longest_date = 64;
constexpr std::array<std::string_view, 12> month_names = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> day_names = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

// Dividing whole microseconds once gives every spelling of an instant the same double.
double in_days(Microseconds span) {
  return static_cast<double>(span.count()) /
         static_cast<double>(Microseconds(chrono::days(1)).count());
}

/// A run of digits, or the name of a month.
struct DatePart {
  int value = 0;
  std::size_t digits = 0;

  [[nodiscard]] bool is_name() const { return digits == 0 && value > 0; }
  [[nodiscard]] bool is_short() const { return digits == 1 || digits == 2; }
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// The character taken, or 0.
  char take(std::string_view any_of) {
    if (done() || !std::ranges::contains(any_of, rest_.front())) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  /// `word` is in lower case.
  bool take_word(std::string_view word) {
    if (letters() != word.size() || lower_case(rest_.substr(0, word.size())) != word) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Counting from 1, for three or more of a name's first letters; else 0.
  int take_name(std::span<const std::string_view> names) {
    const std::size_t length = letters();
    if (length < 3 || length > 9) return 0;
    const std::string word = lower_case(rest_.substr(0, length));
    const auto found =
        std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
    if (found == names.end()) return 0;
    rest_.remove_prefix(length);
    return static_cast<int>(found - names.begin()) + 1;
  }

  DatePart take_digits(std::size_t most) {
    DatePart field;
    for (; field.digits < most && !done() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
      field.value = 10 * field.value + (rest_.front() - '0');
      ++field.digits;
    }
    return field;
  }

  DatePart take_field() {
    const DatePart number = take_digits(5);
    return number.digits > 0 ? number : DatePart{take_name(month_names)};
  }

 private:
  [[nodiscard]] std::size_t letters() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
  }

  std::string_view rest_;
};

Microseconds take_fraction(Scanner& text) {
  DatePart fraction = text.take_digits(7);
  for (; fraction.digits < 7; ++fraction.digits) fraction.value *= 10;
  while (text.take_digits(1).digits > 0) {
  }
  return Microseconds((fraction.value + 5) / 10);
}

std::optional<Microseconds> take_clock(Scanner& text) {
  DatePart hour = text.take_digits(2);
  if (hour.digits == 0 || text.take(":") == 0) return std::nullopt;
  const DatePart minute = text.take_digits(2);
  const bool has_seconds = text.take(":") != 0;
  const DatePart second = has_seconds ? text.take_digits(2) : DatePart{0, 2};
  const Microseconds fraction =
      has_seconds && text.take(".,") != 0 ? take_fraction(text) : Microseconds();
  if (minute.digits != 2 || second.digits != 2 || minute.value > 59 || second.value > 60) {
    return std::nullopt;
  }
  text.take(" ");
  if (const bool before_noon = text.take_word("am"); before_noon || text.take_word("pm")) {
    if (hour.value < 1 || hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (before_noon ? 0 : 12);
    text.take(" ");
  }
  const Microseconds clock = chrono::hours(hour.value) + chrono::minutes(minute.value) +
                             chrono::seconds(second.value) + fraction;
  return hour.value < 24 || clock == chrono::days(1) ? std::optional(clock) : std::nullopt;
}

// How far ahead of UTC. A zone's own name, such as CST, stands for several and is not read.
std::optional<Microseconds> take_zone(Scanner& text) {
  for (const std::string_view name : {"z", "utc", "gmt", "ut"}) {
    if (text.done() || text.take_word(name)) break;
  }
  const char sign = text.take("+-");
  if (sign == 0) return Microseconds();
  const DatePart hours = text.take_digits(2);
  text.take(":");
  const DatePart minutes = text.take_digits(2);
  if (hours.digits == 0 || hours.value > 14 || minutes.digits == 1 || minutes.value > 59) {
    return std::nullopt;
  }
  return (sign == '-' ? -1 : 1) * (chrono::hours(hours.value) + chrono::minutes(minutes.value));
}

// What follows the date, to the end of the cell.
std::optional<Microseconds> take_utc_time(Scanner& text) {
  if (text.done()) return Microseconds();
  text.take(",");
  if (text.take("T _") == 0) return std::nullopt;
  text.take(" ");
  const std::optional<Microseconds> clock = take_clock(text);
  const std::optional<Microseconds> zone = take_zone(text);
  return clock && zone && text.done() ? std::optional(*clock - *zone) : std::nullopt;
}

std::optional<double> date_of(DatePart year, DatePart month, DatePart day, Microseconds time) {
  if (!day.is_short() || !(month.is_short() || month.is_name())) return std::nullopt;
  if (year.digits != 2 && year.digits != 4) return std::nullopt;
  if (year.digits == 2) year.value += year.value < 50 ? 2000 : 1900;
  const chrono::year_month_day date = chrono::year(year.value) / month.value / day.value;
  if (!date.ok()) return std::nullopt;
  return in_days(chrono::sys_days(date).time_since_epoch() + time);
}

DateReadings in_any_order(std::optional<double> days) { return {{days, days, days}}; }

DateReadings month_of(DatePart first, DatePart second, char separator) {
  const auto [year, month] =
      first.digits == 4 ? std::pair(first, second) : std::pair(second, first);
  const bool is_month = month.is_name() || (month.digits == 2 && separator != '.');
  if (year.digits != 4 || !is_month) return {};
  DateReadings readings = in_any_order(date_of(year, month, {1, 1}, {}));
  readings.has_day = false;
  return readings;
}

char take_separator(Scanner& text) {
  const char separator = text.take("-/.,");
  return text.take(" ") != 0 ? ' ' : separator;
}

}  // namespace

std::optional<double> DateReadings::only() const {
  std::optional<double> found;
  for (const std::optional<double>& reading : days) {
    if (found && reading && found != reading) return std::nullopt;
    if (reading) found = reading;
  }
  return found;
}

DateReadings parse_date(std::string_view cell) {
  if (cell.size() < 6 || cell.size() > longest_date || std::ranges::none_of(cell, is_digit)) {
    return {};
  }
  Scanner text(cell);
  if (text.take_name(day_names) > 0) take_separator(text);
  const DatePart first = text.take_field();
  const char separator = take_separator(text);
  const DatePart second = text.take_field();
  const bool named = first.is_name() || second.is_name();
  if (!named && (separator == 0 || separator == ' ' || separator == ',')) return {};
  if (text.done()) return month_of(first, second, separator);
  if (take_separator(text) != separator && !named) return {};
  const DatePart third = text.take_field();
  const std::optional<Microseconds> time = take_utc_time(text);
  if (!time) return {};
  if (first.digits == 4) return in_any_order(date_of(first, second, third, *time));
  if (first.is_name()) return in_any_order(date_of(third, first, second, *time));
  if (named) return in_any_order(date_of(third, second, first, *time));
  // 1.2.10 and 3-1-12 are more often the names of things.
  if (separator != '/' && first.digits + second.digits + third.digits < 6) return {};
  return {{date_of(third, second, first, *time), date_of(third, first, second, *time),
           date_of(first, second, third, *time)}};
}

std::optional<double> parse_time(std::string_view cell) {
  Scanner text(cell);
  const std::optional<Microseconds> clock = take_clock(text);
  return clock && text.done() ? std::optional(in_days(*clock)) : std::nullopt;
}

std::optional<double> parse_days(std::string_view text, Column::Type type) {
  return type == Column::Type::time ? parse_time(text) : parse_date(text).only();
}

std::string days_label(double days, Column::Type type) {
  constexpr double first_day = -719'528;  // 0000-01-01
  constexpr double last_day = 2'932'896;  // 9999-12-31
  const bool is_date = type == Column::Type::date;
  if (!(is_date ? days >= first_day && days < last_day + 1 : days >= 0 && days <= 1)) {
    return fmt::format("{}", days);
  }
  const double whole = is_date ? std::floor(days) : 0;
  const chrono::duration<double, chrono::days::period> fraction(days - whole);
  // Far from the origin a double holds no microseconds, and would show a whole second as 0.99998.
  Microseconds clock = chrono::round<chrono::milliseconds>(fraction);
  auto day = chrono::days(static_cast<int>(whole));
  if (in_days(day + clock) != days) clock = chrono::round<Microseconds>(fraction);
  std::string text;
  if (is_date) {
    day += chrono::floor<chrono::days>(clock);
    clock %= chrono::days(1);
    const chrono::year_month_day date{chrono::sys_days(day)};
    text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (clock == Microseconds()) return text;
    text += 'T';
  }
  const chrono::hh_mm_ss parts(clock);
  text += fmt::format("{:02}:{:02}:{:02}.{:06}", parts.hours().count(), parts.minutes().count(),
                      parts.seconds().count(), parts.subseconds().count());
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace inlier::table
