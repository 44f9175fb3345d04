// The text of some cells in a run of rows, packed together.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inlier::table {

/// Cells that are alike may share a spelling, which is then understood only once.
struct Batch {
  struct Cell {
    std::uint32_t row = 0;  ///< From `first_row`.
    std::uint32_t spelling = 0;
  };

  std::size_t first_row = 0;
  std::string text;
  std::vector<std::uint32_t> ends = {0};  ///< Of the spellings in `text`, after a 0.
  std::vector<Cell> cells;
  std::vector<std::uint32_t> doubtful;  ///< Rows with a plain number such as 1.234, likewise.
  std::vector<double> sure_days;        ///< By spelling, once weighed; NaN unless it is one date.

  [[nodiscard]] std::size_t spellings() const { return ends.size() - 1; }
  [[nodiscard]] std::string_view spelling(std::size_t i) const {
    return {text.data() + ends[i], ends[i + 1] - ends[i]};
  }
  [[nodiscard]] std::size_t row_of(Cell cell) const { return first_row + cell.row; }

  /// `guess` is a spelling that it may have, and is left as the one that it has.
  void add(std::size_t row, std::string_view cell, std::uint32_t& guess) {
    if (guess >= spellings() || spelling(guess) != cell) {
      guess = static_cast<std::uint32_t>(spellings());
      ends.push_back(static_cast<std::uint32_t>(text.append(cell).size()));
    }
    cells.push_back({static_cast<std::uint32_t>(row - first_row), guess});
  }
};

}  // namespace inlier::table
