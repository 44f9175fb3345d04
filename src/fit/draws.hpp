// The draws kept so far, each reported number's chain after chain.
#pragma once

#include <span>
#include <vector>

#include "inlier/summary.hpp"
#include "sample/chains.hpp"

namespace inlier::fitting {

class Draws {
 public:
  Draws(std::size_t quantities, std::size_t chains) : values(quantities), chains_(chains) {}

  /// Leaves room for exactly this many draws a chain, keeping those held.
  void resize(std::size_t draws);
  /// `reported` holds the reported numbers of the segment's draws, draw after draw.
  void append(const sampling::Segment& segment, std::span<const double> reported);
  [[nodiscard]] std::size_t per_chain() const { return held_; }

  std::vector<std::vector<double>> values;
  std::vector<DrawStatistics> statistics;

 private:
  std::size_t chains_;
  std::size_t held_ = 0;
  std::size_t room_ = 0;
};

}  // namespace inlier::fitting
