// Starts for the transits in a curve. One fills so few rows that no guess would land on it.
#pragma once

#include "rough/sample.hpp"

namespace inlier::rough {

class Transits {
 public:
  Transits(const Curves& curves, const RowChoice& rows, const Workers& workers);

  [[nodiscard]] bool empty() const { return starts_.empty(); }
  /// Sets the slots of each transit to one of its starts.
  void place(std::size_t number, Vector& position) const;
  /// Adds rows of `all` in and around the dips.
  [[nodiscard]] RowChoice with_dips(const RowChoice& all, RowChoice chosen) const;

 private:
  using Start = std::vector<std::pair<Index, double>>;

  std::vector<std::vector<Start>> starts_;     ///< By transit, the best first.
  std::vector<std::set<std::uint32_t>> rows_;  ///< By part.
};

}  // namespace inlier::rough
