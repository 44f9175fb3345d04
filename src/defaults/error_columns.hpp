// Finds the columns that hold the errors of others.
#pragma once

#include <set>

#include "inlier/summary.hpp"
#include "inlier/table.hpp"

namespace inlier::defaults {

/// Expressions in the model language; the same for both sides if the error is symmetric.
struct ErrorBar {
  std::string below;
  std::string above;

  [[nodiscard]] bool symmetric() const { return below == above; }
};

/// From an option: a column, an expression, or two of them with a comma between. Nothing for
/// "none".
std::optional<ErrorBar> error_given(const Table& table, const std::string& text,
                                    const std::string& option);

/// Fails if a side is a plain column that states another unit than this one does.
void require_unit_of(const Table& table, std::size_t column, const ErrorBar& bar,
                     const std::string& option);

/// By its usual names, among the columns that are not `taken`. With `may_be_lone`, a plain "error"
/// counts if nothing else does. Fails if several could be it, naming the option that chooses.
std::optional<ErrorBar> error_found(const Table& table, std::size_t column,
                                    const std::set<std::size_t>& taken, bool may_be_lone,
                                    const std::string& option);

bool is_error_column(const Table& table, std::size_t column);

/// As an expression: the column of exactly that name, or else the text, which must be of columns
/// alone.
std::string checked_expression(const Table& table, const std::string& text,
                               const std::string& option);

/// On the columns of the file that look like errors or correlations of the `used` ones.
void report_unused_columns(const Table& table, const std::set<std::size_t>& used, Verdict& verdict);

}  // namespace inlier::defaults
