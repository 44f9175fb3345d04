#include "table/interpretation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/dates.hpp"

namespace inlier::table {
namespace {

using Type = Column::Type;

Type commonest_type(const Evidence& found) {
  const std::size_t numbers = found.plain + found.numbers;
  const std::size_t all = numbers + found.dates + found.times + found.truths + found.words;
  // 2011-12 beside 2012-13 is a season.
  const std::size_t dates = found.dates == all ? all : found.dates - found.months;
  if (2 * dates > all) return Type::date;
  if (2 * found.times > all) return Type::time;
  if (2 * found.truths > all) return Type::boolean;
  return 2 * numbers >= all ? Type::number : Type::text;
}

}  // namespace

std::optional<double> Evidence::add(std::string_view cell, std::size_t count) {
  if (const DateReadings readings = parse_date(cell); readings.any()) {
    for (std::size_t i = 0; i < readings.days.size(); ++i) {
      dates_by_order.at(i) += readings.days.at(i) ? count : 0;
    }
    months += readings.has_day ? 0 : count;
    dates += count;
    return std::ranges::count(readings.days, readings.days[0]) == 3 ? readings.days[0]
                                                                    : std::nullopt;
  }
  const bool by_point = parse_number(cell, Decimal::point).has_value();
  const bool by_comma = parse_number(cell, Decimal::comma).has_value();
  if (by_point || by_comma) {
    needs_point += by_comma ? 0 : count;
    needs_comma += by_point ? 0 : count;
    numbers += count;
  } else if (parse_time(cell)) {
    times += count;
  } else if (parse_truth(cell)) {
    truths += count;
  } else if (!is_placeholder(cell) && !parse_limit(cell)) {
    words += count;
  }
  return std::nullopt;
}

Evidence& Evidence::operator+=(const Evidence& other) {
  for (const auto count : {&Evidence::plain, &Evidence::needs_point, &Evidence::needs_comma,
                           &Evidence::numbers, &Evidence::dates, &Evidence::months,
                           &Evidence::times, &Evidence::truths, &Evidence::words}) {
    this->*count += other.*count;
  }
  std::ranges::transform(dates_by_order, other.dates_by_order, dates_by_order.begin(), std::plus());
  return *this;
}

Interpretation::Interpretation(const Evidence& evidence, const Conventions& conventions)
    : type_(commonest_type(evidence)),
      mark_(conventions.decimal),
      as_written_(conventions.written_as.has_value()),
      has_words_(evidence.words > 0) {
  if (conventions.written_as) {
    const bool has_labels = type_ != Type::number && *conventions.written_as == Type::number;
    type_ = has_labels ? Type::text : *conventions.written_as;
    return;
  }
  if (!mark_ && (evidence.needs_point == 0) != (evidence.needs_comma == 0)) {
    mark_ = evidence.needs_comma > 0 ? Decimal::comma : Decimal::point;
  }
  if (mark_ || (conventions.doubts_points && evidence.needs_point == 0)) plain_mark_ = mark_;
  const std::size_t most = std::ranges::max(evidence.dates_by_order);
  for (std::size_t i = 0; i < orders_.size(); ++i) {
    orders_.at(i) = conventions.dates ? *conventions.dates == static_cast<DateOrder>(i)
                                      : evidence.dates_by_order.at(i) == most;
    // If no order suits every cell, one is chosen, so that the others stand out.
    if (orders_.at(i) && most < evidence.dates) break;
  }
}

std::optional<double> Interpretation::value(std::string_view cell) const {
  if (type_ == Type::boolean) {
    if (const std::optional<bool> truth = parse_truth(cell)) return *truth ? 1 : 0;
  }
  if (const std::optional<Limit> limit = type_ == Type::number ? parse_limit(cell) : std::nullopt) {
    const bool doubtful = mark_ == Decimal::comma && may_group_thousands(cell);
    return doubtful ? std::nullopt : std::optional(limit->value);
  }
  const bool counts_days = type_ == Type::date || type_ == Type::time;
  if (as_written_) {
    const std::optional<double> found = counts_days ? parse_days(cell, type_) : std::nullopt;
    return found && days_label(*found, type_) == cell ? found : std::nullopt;
  }
  if (const std::optional<double> found = counts_days ? days(cell) : number(cell)) return found;
  if (has_words_ || !is_placeholder(cell)) return std::nullopt;
  return std::numeric_limits<double>::quiet_NaN();
}

std::optional<double> Interpretation::number(std::string_view cell) const {
  // Among words, 1D3 is a name.
  if (type_ == Type::text && cell.find_first_of(".,") == std::string_view::npos) {
    return std::nullopt;
  }
  if (mark_ == Decimal::comma) {
    if (const std::optional<double> found = parse_number(cell, Decimal::comma)) return found;
    return cell.contains(',') ? std::nullopt : parse_number(cell, Decimal::point);
  }
  const std::optional<double> by_point = parse_number(cell, Decimal::point);
  if (mark_ || !by_point) return by_point;
  const std::optional<double> by_comma = parse_number(cell, Decimal::comma);
  return !by_comma || by_comma == by_point ? by_point : std::nullopt;
}

std::optional<double> Interpretation::days(std::string_view cell) const {
  if (type_ == Type::time) return parse_time(cell);
  DateReadings readings = parse_date(cell);
  for (std::size_t i = 0; i < orders_.size(); ++i) {
    if (!orders_.at(i)) readings.days.at(i).reset();
  }
  return readings.only();
}

Column::Obstacle obstacle_at(std::size_t row, std::string_view word, Column::Type type) {
  const std::string quoted = in_quotes(word);
  const DateReadings readings = parse_date(word);
  if (type == Type::date && readings.any() && !readings.only()) {
    constexpr std::array<std::string_view, 3> names = {"dmy", "mdy", "ymd"};
    std::vector<std::string_view> orders;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (readings.days.at(i)) orders.push_back(names.at(i));
    }
    return {row,
            fmt::format("the day, month and year of {} are ambiguous. Give their order with "
                        "--dates {}.",
                        quoted, fmt::join(orders, " or --dates ")),
            true};
  }
  if (type == Type::date) {
    return {row, quoted + (readings.any() ? " has its day, month and year in another order than "
                                            "the rest of the column, or than --dates"
                                          : " is not a date")};
  }
  if (type == Type::time) return {row, quoted + " is not a time of day"};
  const std::optional<double> by_point = parse_number(word, Decimal::point);
  const std::optional<double> by_comma = parse_number(word, Decimal::comma);
  if (by_point && by_comma && by_point != by_comma) {
    return {row,
            fmt::format("{} is ambiguous: its {} could mark decimals or thousands. Say which with "
                        "--decimal comma ({}) or --decimal point ({}).",
                        quoted, word.contains(',') ? "comma" : "point", *by_comma, *by_point),
            true};
  }
  if (by_point.has_value() != by_comma.has_value()) {
    return {row, fmt::format("{0} has a decimal {1}, unlike other cells. If it is right, add "
                             "--decimal {1}.",
                             quoted, by_comma ? "comma" : "point")};
  }
  return {row, quoted + " is not a number"};
}

}  // namespace inlier::table
