// Puts rows to predict at below the fitted ones, so that one problem covers both.
#pragma once

#include <set>

#include "inlier/table.hpp"

namespace inlier::fitting {

/// Columns of the fitted table, by what they are to a prediction.
struct ColumnNeeds {
  std::set<std::size_t> curve;    ///< The inputs must have these.
  std::set<std::size_t> noise;    ///< Where they lack one of these, a typical value stands in.
  std::set<std::size_t> numbers;  ///< These are read as numbers.
  std::set<std::size_t> labels;   ///< These index a vector.
  std::set<std::size_t> all;
};

/// By its exact name, or else by any of its names in any case, with its unit or without. Null if
/// there is none.
const Column* counterpart(const Column& wanted, const Table& inputs);

/// What a reader makes of each word, or NaN. A fit may have been given its dates as labels.
std::vector<double> values_of_words(const Column& column);

/// Of the rows that are `used`, one with the median number, or with the commonest label.
std::size_t typical_row(const Column& column, const std::vector<bool>& used, bool is_label);

/// Those of `rows` that have all of these columns, if any do. Typical values are taken from one
/// such set, so that their ratio is typical too.
std::vector<bool> rows_with_all(const Table& table, const std::vector<bool>& rows,
                                const std::set<std::size_t>& columns);

/// It has the fitted table's columns in their places, of which only `needs.all` are filled.
Table with_new_rows(const Table& fitted, const std::vector<bool>& used, const Table& inputs,
                    const ColumnNeeds& needs, std::vector<std::string>& notes);

/// As `counterpart`; but a column of a stack is also found without its table's name.
const Column* input_for(const Table& fitted, const Column& wanted, const Table& inputs);

}  // namespace inlier::fitting
