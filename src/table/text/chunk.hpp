// Parses one block of rows, without knowing what came before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/assembly.hpp"
#include "table/text/blocks.hpp"
#include "table/text/layout.hpp"

namespace inlier::table {

/// Lines count from 0 at the block's first.
class Chunk {
 public:
  /// Lines of one kind that are not rows.
  struct PassedOver {
    std::size_t count = 0;
    std::size_t first = 0;

    void add(std::size_t line, std::size_t more = 1) {
      if (count == 0) first = line;
      count += more;
    }
  };

  struct Run {
    std::size_t line = 0;
    std::size_t rows = 0;
  };

  struct Result {
    std::size_t lines = 0;
    std::vector<Run> runs;
    PassedOver commented_rows;
    PassedOver repeated_headers;
    PassedOver joined_rows;
    PassedOver footer;
    std::string footer_text;
    /// What follows ", line N" in a message about the line after `lines`. Parsing stopped there.
    std::string fault;
    bool has_nul = false;
    /// The text from a row whose quoted cell goes on in the next block.
    std::string unfinished;
  };

  Chunk(const Layout& layout, Assembly& assembly);

  Block block;

  void parse();
  [[nodiscard]] const Result& result() const { return result_; }
  /// Moves the cells to the end of the columns.
  void hand_over(Assembly& assembly);

 private:
  struct Held {
    std::size_t column = 0;
    ColumnBuilder cells;
  };

  void take_delimited(std::size_t line);
  void take_fixed(std::size_t line);
  bool take_narrow(std::string_view text, std::size_t line);
  void take_uneven(std::string_view text, std::size_t line);
  [[nodiscard]] bool is_row(std::span<const Cell> cells, std::string_view text, std::size_t line);
  [[nodiscard]] bool looks_like_a_row(std::string_view line) const;
  void take_placed(std::size_t line);
  void pass_comment(std::size_t line);
  void pass_footer(std::string_view text);
  void add_row(std::span<const Cell> cells, std::size_t line);

  const Layout& layout_;
  std::size_t width_;
  std::size_t fewest_cells_;
  Cursor cursor_;
  std::vector<Held> held_;
  std::vector<Cell> cells_;
  Result result_;
};

}  // namespace inlier::table
