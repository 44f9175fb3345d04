// Reads back exactly what CsvWriter wrote, with none of the guessing that users' tables need.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace inlier::store {

class CsvReader {
 public:
  /// Reads the first row. Every other must have as many cells.
  explicit CsvReader(const std::filesystem::path& file, char separator = ',');

  /// False at the end of the file.
  bool next();
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  [[nodiscard]] const std::string& text(std::size_t cell) const { return cells_[cell]; }
  /// NaN for an empty cell.
  [[nodiscard]] double number(std::size_t cell) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  /// Adds `line_` to the cells from `cell` on, and says whether a quote is left open.
  bool take_line(std::size_t& cell, bool quoted);

  std::string name_;
  std::ifstream in_;
  char separator_;
  std::size_t row_ = 0;
  std::string line_;
  std::vector<std::string> cells_;
};

}  // namespace inlier::store
