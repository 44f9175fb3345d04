#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace inlier {

/// Each cell is a number, a word or missing. Rows count from 0 here, and from 1 in all output.
struct Column {
  static constexpr std::int32_t no_word = -1;

  /// What most cells hold.
  enum class Type : std::uint8_t {
    number,
    date,     ///< In days since 1970-01-01 00:00 UTC.
    time,     ///< In days since midnight.
    boolean,  ///< Words that are also 1 and 0.
    text,
  };

  /// The first cell that keeps the column from being used as numbers, and why.
  struct Obstacle {
    std::size_t row = 0;
    std::string reason;
    bool ambiguous = false;  ///< It has two readings, and an option would choose.
  };

  /// Between the errors of all the rows of its table, whose standard deviations this column holds.
  struct Correlations {
    std::size_t size = 0;
    std::vector<double> values;
    /// Of each variance, a share that can be taken as independent of all the others.
    double own_share = 0;
  };

  std::string name;
  std::string alias;                   ///< A second name that it answers to, or empty.
  std::vector<double> numbers;         ///< NaN where a cell is missing or a word.
  std::vector<std::int32_t> word_ids;  ///< Into `words`; empty if there are none.
  /// Also numbers whose spelling says more: identifiers like 007, and limits like <0.3.
  std::vector<std::string> words;
  std::optional<Obstacle> obstacle;
  std::string unit;
  Type type = Type::number;
  std::shared_ptr<const Correlations> correlations;  ///< Set by `Table::with_covariance`.

  [[nodiscard]] std::int32_t word_id(std::size_t row) const {
    return word_ids.empty() ? no_word : word_ids[row];
  }
  [[nodiscard]] bool missing(std::size_t row) const {
    return std::isnan(numbers[row]) && word_id(row) == no_word;
  }
  [[nodiscard]] bool counts_days() const { return type == Type::date || type == Type::time; }
  /// The cell as text that reads back to the same value; empty if it is missing.
  [[nodiscard]] std::string label(std::size_t row) const;
};

enum class Decimal : std::uint8_t { point, comma };
enum class DateOrder : std::uint8_t { dmy, mdy, ymd };

/// What is left unset is found from the file.
struct ReadOptions {
  std::vector<std::string> columns;   ///< Names for all the columns, in place of any header.
  std::string encoding;               ///< A name that iconv knows. UTF-8 if empty.
  std::optional<char> separator;      ///< A space stands for any run of spaces and tabs.
  std::optional<std::size_t> header;  ///< Its line, from 1; or 0 if there is none.
  std::optional<Decimal> decimal;
  std::optional<DateOrder> dates;
  std::vector<std::string> missing;  ///< More words or numbers that mean a missing value.
  std::string hdu;                   ///< Of a FITS file or VOTable: the table's name or number.
  std::string sheet;                 ///< Of a workbook: its name, or its number from 1.
  /// Hold only the columns that answer to these names, such as those of `Model::names`, and their
  /// errors.
  std::optional<std::vector<std::string>> only;
  int threads = 0;  ///< 0 for every core. The table does not depend on it.
  /// Columns that name groups. In them 1.10 is not 1.1, and 1E5 is not 10E4.
  std::vector<std::string> labels;
  bool is_part = false;  ///< As `Table::Origin::is_part`.
  /// Its name, if it is to be stacked with others that these options are also for. Then `only` may
  /// have that name in front, and an option that does not suit this file is passed over.
  std::optional<std::string> member;
};

/// The cells of a column that a program holds.
struct Array {
  /// Text is understood as a file's cells are.
  std::variant<std::span<const double>, std::span<const std::int64_t>, std::span<const bool>,
               std::span<const std::string_view>>
      cells;
  std::span<const bool> missing;  ///< If not empty, true for each cell to pass over.
  std::string unit;
  bool dates = false;  ///< The numbers are days since 1970-01-01 00:00 UTC.
};

/// Named columns of equal length. Copies share their columns, so they are cheap.
class Table {
 public:
  /// From `row` on, rows stand on consecutive lines starting at `line`; or on none, if that is 0.
  struct LineRun {
    std::size_t row = 0;
    std::size_t line = 0;
  };

  /// One of the tables in a `stack`.
  struct Member {
    std::string name;
    std::string source;
    std::size_t first = 0;
    std::size_t rows = 0;

    [[nodiscard]] bool holds(std::size_t row) const { return row >= first && row < first + rows; }
    [[nodiscard]] std::string prefix() const { return name.empty() ? "" : name + '.'; }
  };
  using Named = std::vector<std::pair<std::string, Table>>;

  /// How a file was understood.
  struct Origin {
    std::string format;
    std::string part;  ///< The sheet or HDU.
    std::optional<char> separator;
    std::size_t header_line = 0;       ///< 0 if no one line has the names.
    bool named = true;                 ///< False if the names only stand for positions.
    std::vector<std::string> columns;  ///< All, with any that `ReadOptions::only` left out.
    /// Of more data, so it is no slip to compare a column with a label that these rows lack.
    bool is_part = false;
    std::vector<Member> members;  ///< Empty unless it is a stack.
  };

  /// The rows that are to be fitted.
  struct Selection {
    std::string condition;
    std::vector<bool> rows;
  };

  Table() = default;
  Table(std::string source, std::vector<LineRun> lines, std::vector<std::string> notes);
  Table(std::string source, std::vector<LineRun> lines, std::vector<std::string> notes,
        Origin origin);

  /// The format is told from the contents, not from the name.
  static Table read(const std::filesystem::path& file, const ReadOptions& options = {});
  /// `source` names the stream in messages.
  static Table read(std::istream& bytes, const std::string& source,
                    const ReadOptions& options = {});
  /// Asks for each array that `ReadOptions::only` keeps, and copies it before it asks for the next.
  /// Empty names are filled in, as for a file without a header.
  static Table from_arrays(std::span<const std::string> names,
                           const std::function<Array(std::size_t)>& array,
                           const ReadOptions& options = {});

  /// Several tables for one fit, each below the last. Column t of the table named "rv" becomes
  /// "rv.t", and is missing from the others' rows. One name may be empty; that table comes first.
  static Table stack(Named tables);
  /// The other way. Any other table gives itself, with no name.
  [[nodiscard]] Named unstack() const;
  /// The table in a stack that has this row or column. For any other table, the whole of it.
  [[nodiscard]] Member member_at(std::size_t row) const;
  [[nodiscard]] Member member_of(std::string_view column) const;

  /// With the column "covariance.sd", for `correlated(…)` and the default noise. `matrix` has a row
  /// and a column of numbers for each row here, or all its numbers in one column.
  [[nodiscard]] Table with_covariance(const Table& matrix) const;

  /// NaN marks a missing value.
  Table& add(std::string name, std::vector<double> numbers);
  /// An empty string marks a missing value.
  Table& add_labels(std::string name, const std::vector<std::string>& labels);
  Table& add(Column column);
  void note(std::string text) { notes_.push_back(std::move(text)); }

  /// The same rows under the same numbers, with only those selected that also meet a condition in
  /// the model language, such as "quality == 0". In a stack it selects within the table that it
  /// reads.
  [[nodiscard]] Table where(const std::string& condition) const;
  /// Replaces any selection. It needs an entry for each row.
  Table& select(Selection selection);
  /// These rows in this order, with no selection. Their numbers keep the order that they have here.
  [[nodiscard]] Table part(std::span<const std::uint32_t> rows, std::string source) const;
  /// Null if every row counts.
  [[nodiscard]] const Selection* selection() const { return selection_.get(); }
  [[nodiscard]] bool selected(std::size_t row) const {
    return !selection_ || selection_->rows[row];
  }

  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t selected_rows() const;
  [[nodiscard]] std::size_t columns() const { return columns_.size(); }
  [[nodiscard]] const Column& column(std::size_t index) const { return *columns_.at(index); }
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// What the reader passed over that may have been data.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// What models and messages call a row. It is `row + 1` unless `part` has reordered them.
  [[nodiscard]] std::size_t number(std::size_t row) const {
    return row < numbers_.size() ? numbers_[row] : row + 1;
  }
  /// For messages: "stars.csv, line 41 (row 39)".
  [[nodiscard]] std::string place(std::size_t row) const;

  /// The first cell of each column of numbers or dates that is none, among the selected rows.
  /// Throws `Error` for one that an option would settle.
  [[nodiscard]] std::vector<std::string> stray_cells() const;
  /// The format, each column's type, unit and missing count, and the first rows.
  [[nodiscard]] std::string summary() const;
  void write_json(std::ostream& out) const;

 private:
  [[nodiscard]] std::optional<std::size_t> line_of(std::size_t row) const;

  std::string source_ = "the table";
  std::vector<LineRun> lines_;
  std::vector<std::string> notes_;
  Origin origin_;
  std::vector<std::shared_ptr<const Column>> columns_;
  std::shared_ptr<const Selection> selection_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace inlier
