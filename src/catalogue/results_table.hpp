// The tidy table: a row for each group.
#pragma once

#include <map>
#include <ostream>
#include <variant>

#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

struct Cell {
  std::string name;
  std::variant<double, std::size_t, bool, std::string> value;
};

/// The label under the names `by`, if there are any, and then the rest of its row.
std::vector<Cell> cells_of(const GroupResult& result, std::span<const std::string> by);

/// The names that some rows have between them. A new one goes after its neighbour in its row.
class Header {
 public:
  static constexpr std::size_t most_columns = 4000;

  /// Whether it has grown. Names past the limit are left out.
  bool include(std::span<const std::string> names);
  bool include(std::span<const Cell> cells);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Past the end for a name that it lacks.
  [[nodiscard]] std::size_t place_of(const std::string& name) const;
  [[nodiscard]] bool overflowed() const { return overflowed_; }

  void write(std::ostream& out) const;
  void write(std::span<const Cell> cells, std::ostream& out) const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> places_;
  bool overflowed_ = false;
};

}  // namespace inlier::catalogue
