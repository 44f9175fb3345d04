// Collects the cells of one column as they are read.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inlier/table.hpp"
#include "support/workers.hpp"
#include "table/batch.hpp"
#include "table/cell.hpp"
#include "table/interpretation.hpp"

namespace inlier::table {

/// Plain numbers are stored at once. Other cells wait as text until the whole column is known.
class ColumnBuilder {
 public:
  ColumnBuilder() = default;
  /// `mark` is what the user has said marks decimals.
  explicit ColumnBuilder(std::optional<Decimal> mark, bool holds_labels = false)
      : mark_(mark), holds_labels_(holds_labels) {}
  /// An empty one, for rows to append to this.
  [[nodiscard]] ColumnBuilder another() const { return ColumnBuilder(mark_, holds_labels_); }

  void add(std::string_view cell);
  /// NaN is missing.
  void add(double number) { numbers_.push_back(number); }
  void add(std::span<const double> numbers) { numbers_.append_range(numbers); }
  /// One that a double might alter keeps its digits.
  template <std::integral Whole>
  void add_whole(Whole whole) {
    const auto number = static_cast<double>(whole);
    if (std::abs(number) < 1e15) {
      add(number);
    } else {
      add(number, std::to_string(whole));
    }
  }
  /// For a cell that is already known to be this plain number.
  void add(double number, std::string_view cell) {
    const bool may_be_identifier = cell.size() > 15
                                       ? (cell[1] != '.') && (cell[2] != '.') && (cell[3] != '.')
                                       : cell.front() == '0' && cell.size() > 1 && cell[1] != '.';
    if (!has_decimal_point_ || may_be_identifier || holds_labels_) examine(cell);
    numbers_.push_back(number);
  }

  /// Makes room for this many rows in all.
  void reserve(std::size_t rows);
  /// Takes the cells of the rows that follow, and leaves `later` empty.
  void append(ColumnBuilder& later);
  void clear();
  /// Makes missing the rows that are true in `mask`.
  void apply(const Column& mask);

  Column finish(std::string name, const Conventions& conventions,
                const Workers& workers = Workers()) &&;

 private:
  Batch& batch_for(std::size_t row);
  void keep_spelling(std::size_t row, std::string_view cell);
  void examine(std::string_view number);
  void blank_out(const std::vector<std::string>& missing);
  Evidence weigh(const Workers& workers);
  void convert(Batch& batch, const Interpretation& meaning);
  void reconsider_plain_numbers(const Interpretation& meaning);
  void gather_words(Column& column) const;

  std::optional<Decimal> mark_;
  bool holds_labels_ = false;
  std::vector<double> numbers_;
  std::vector<Batch> batches_;
  std::vector<std::uint32_t> recent_;  ///< Spellings in the last batch, by a hash.
  bool has_decimal_point_ = false;     ///< Then no later 1.234 is in doubt.
};

/// The conventions of cells that `Column::label` wrote, or that a program gave as labels.
inline Conventions as_written(Column::Type type = Column::Type::number) {
  return {.written_as = type};
}

}  // namespace inlier::table
