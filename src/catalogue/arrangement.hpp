// A group's rows in an order that depends on their values alone, so that its draws do too.
#pragma once

#include "catalogue/source.hpp"
#include "inlier/fit.hpp"

namespace inlier::catalogue {

class Arrangement {
 public:
  /// `names` are all that the models may read. If one is `row`, the order stays as it is.
  Arrangement(Members members, std::span<const std::string> names);

  [[nodiscard]] const Table& table() const { return arranged_; }
  [[nodiscard]] const Members& members() const { return members_; }

  /// These two go back to the order of the input.
  void restore(Fit::Contents& fit) const;
  template <typename Value>
  void restore(std::vector<Value>& by_row) const {
    const std::vector<Value> arranged = by_row;
    for (std::size_t row = 0; row < by_row.size(); ++row) {
      by_row[arranged_.number(row) - 1] = arranged[row];
    }
  }

 private:
  [[nodiscard]] Table part(std::span<const std::uint32_t> rows) const;

  Members members_;
  Table arranged_;
};

/// Throws `Error` for a cell of such a column that has two readings, which an option would settle.
void refuse_doubtful_cells(const Table& table, std::span<const std::string> names);

}  // namespace inlier::catalogue
