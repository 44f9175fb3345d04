// Decides from a whole column what its cells mean that are not plain numbers.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inlier/table.hpp"

namespace inlier::table {

/// What is known of a column from outside it.
struct Conventions {
  std::optional<Decimal> decimal;
  std::optional<DateOrder> dates;
  std::vector<std::string> missing;
  /// Another column has decimal commas, so 1.234 cannot be taken for granted.
  bool doubts_points = false;
  /// The cells are labels of a column of this type, as `Column::label` gives them.
  std::optional<Column::Type> written_as;
};

/// How many of a column's cells can be read in each way.
struct Evidence {
  std::size_t plain = 0;
  std::size_t needs_point = 0;  ///< Numbers only if the decimal mark is a point; plain ones too.
  std::size_t needs_comma = 0;
  std::size_t numbers = 0;  ///< Those that are not plain.
  std::size_t dates = 0;
  std::array<std::size_t, 3> dates_by_order{};
  std::size_t months = 0;
  std::size_t times = 0;
  std::size_t truths = 0;
  std::size_t words = 0;

  /// For cells that are neither a plain number nor missing. Gives the days if it is one date in any
  /// order.
  std::optional<double> add(std::string_view cell, std::size_t count);
  Evidence& operator+=(const Evidence& other);
};

class Interpretation {
 public:
  Interpretation(const Evidence& evidence, const Conventions& conventions);

  [[nodiscard]] Column::Type type() const { return type_; }
  /// Whether what `Evidence::add` gave is the value.
  [[nodiscard]] bool takes_sure_dates() const {
    return type_ == Column::Type::date && !as_written_;
  }
  /// NaN for a missing value, and nothing for a word.
  [[nodiscard]] std::optional<double> value(std::string_view cell) const;
  /// What the point in a plain number such as 1.234 is; nothing if that is not settled.
  [[nodiscard]] std::optional<Decimal> mark_for_plain_numbers() const { return plain_mark_; }

 private:
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;
  [[nodiscard]] std::optional<double> days(std::string_view cell) const;

  Column::Type type_ = Column::Type::number;
  std::optional<Decimal> mark_;
  std::optional<Decimal> plain_mark_ = Decimal::point;
  std::array<bool, 3> orders_{};  ///< Those still possible.
  bool as_written_ = false;
  bool has_words_ = false;
};

/// Why a word in a column of this type is no number, with any option that would make it one.
Column::Obstacle obstacle_at(std::size_t row, std::string_view word, Column::Type type);

}  // namespace inlier::table
