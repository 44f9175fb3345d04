// The calls of CFITSIO that a table needs, with its failures as errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "table/input.hpp"

namespace inlier::table {

class FitsFile {
 public:
  enum class Hdu : std::uint8_t { other, ascii_table, binary_table };
  enum class Type : std::uint8_t { real, integer, wide, wide_unsigned, logical, bit, text, other };

  struct Shape {
    Type type = Type::other;
    std::size_t elements = 1;  ///< In a cell.
    std::size_t width = 0;     ///< Of text, or of any cell of an ASCII table.
  };

  /// Counting from 0. A cell's elements follow one another, row after row.
  struct Range {
    std::size_t column = 0;
    std::size_t first_row = 0;
    std::size_t elements = 0;
  };

  FitsFile(Input& input, const std::filesystem::path& file);
  FitsFile(const FitsFile&) = delete;
  FitsFile& operator=(const FitsFile&) = delete;
  ~FitsFile();

  /// The primary one is 0. Nothing if there is no such HDU. First visits must be in order.
  std::optional<Hdu> move_to(std::size_t hdu);
  /// Throws `Error` if the file ends within this HDU.
  void require_whole() const;
  [[nodiscard]] bool ends_with_this_hdu() const;
  /// Empty if it is absent.
  [[nodiscard]] std::string keyword(const std::string& name) const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t columns() const;
  /// So many fit the library's buffers.
  [[nodiscard]] std::size_t rows_at_a_time() const;
  [[nodiscard]] Shape shape(std::size_t column) const;

  /// Into doubles, 64-bit integers, chars or pointers to text, as `type` says. `nulls` is set where
  /// an element is undefined; reals are NaN there instead.
  void read(Range range, Type type, void* values, std::span<char> nulls) const;
  void read_bytes(std::size_t row, std::size_t first, std::span<char> bytes) const;

 private:
  struct Handle;
  void check(int status) const;
  void check_next_sizes();
  [[nodiscard]] std::uint64_t end_of_hdu() const;

  std::string source_;
  std::unique_ptr<Handle> handle_;
};

}  // namespace inlier::table
