// What every reader does with the columns that it finds: name them, hold some, and make the Table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inlier/table.hpp"
#include "support/workers.hpp"
#include "table/column_builder.hpp"

namespace inlier::table {

/// A column as the file describes it.
struct Field {
  std::string name;  ///< Empty if it has none.
  std::string unit;
  std::string null;    ///< What stands for a missing value, if the file says.
  bool spare = false;  ///< So far it is only a separator too many, with no name and no value.
  bool masked_by_next = false;  ///< It is missing where the next column is true.
  bool holds_dates = false;     ///< As numbers of days.
};

struct Heading {
  std::vector<Field> fields;
  Table::Origin origin;
  std::vector<std::string> notes;
  /// The names are from a comment, which may be mere prose. So x, y and yerr work too.
  bool doubts_names = false;
  bool has_decimal_commas = false;
};

class Assembly {
 public:
  Assembly(Heading heading, std::string source, const ReadOptions& options);

  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  [[nodiscard]] Field& field(std::size_t index) { return heading_.fields[index]; }
  /// Null if that column is not to be held.
  [[nodiscard]] ColumnBuilder* builder(std::size_t index) {
    Slot& slot = slots_[index];
    return slot.held ? &slot.cells : nullptr;
  }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// Counts rows whose cells have been added. They stand on consecutive lines, if on any.
  void count_rows(std::size_t count, std::optional<std::size_t> first_line = {});
  /// Makes room for this many rows in all.
  void reserve(std::size_t rows);
  void note(std::string text) { heading_.notes.push_back(std::move(text)); }

  Table finish(const Workers& workers) &&;

 private:
  struct Slot {
    std::string alias;
    bool held = true;
    ColumnBuilder cells;
  };

  void name_columns();
  void choose_columns(const std::vector<std::string>& wanted);

  Heading heading_;
  std::string source_;
  const ReadOptions& options_;
  std::vector<Slot> slots_;
  std::vector<Table::LineRun> runs_;
  std::size_t rows_ = 0;
};

void check_column_count(std::size_t count, const std::string& source);

}  // namespace inlier::table
