// What the tests of tables share.
#pragma once

#include <string>
#include <vector>

#include "helpers.hpp"
#include "table/columns.hpp"

namespace inlier::test {

inline std::vector<std::string> names(const Table& table) { return table::names_of(table); }

inline std::string read_error(const std::string& text, const ReadOptions& options = {}) {
  return error_of([&] { table_of(text, options); });
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

inline std::vector<std::string> labels(const Column& column) {
  std::vector<std::string> all(column.numbers.size());
  for (std::size_t row = 0; row < all.size(); ++row) all[row] = column.label(row);
  return all;
}

}  // namespace inlier::test
