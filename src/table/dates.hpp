// Dates and times of day, as days from an origin.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "inlier/table.hpp"

namespace inlier::table {

inline constexpr std::string_view date_unit = "days since 1970-01-01";
inline constexpr std::string_view time_unit = "days since midnight";

/// What a cell means in each `DateOrder`, where it is a date in that order.
struct DateReadings {
  std::array<std::optional<double>, 3> days;
  bool has_day = true;  ///< Not so in 2020-03, which is taken as the first of the month.

  [[nodiscard]] std::optional<double> in(DateOrder order) const {
    return days.at(static_cast<std::size_t>(order));
  }
  [[nodiscard]] bool any() const { return days[0] || days[1] || days[2]; }
  /// Nothing if it has two meanings, or none.
  [[nodiscard]] std::optional<double> only() const;
};

/// A date, with a time and a zone or without. With no zone it is taken as UTC.
DateReadings parse_date(std::string_view cell);
/// "14:05", "2:05:30.25 pm".
std::optional<double> parse_time(std::string_view cell);
/// For a label or a limit written against a column of dates or times.
std::optional<double> parse_days(std::string_view text, Column::Type type);

/// In ISO 8601, to the microsecond. Days that no date or time has come out as a number.
std::string days_label(double days, Column::Type type);

}  // namespace inlier::table
