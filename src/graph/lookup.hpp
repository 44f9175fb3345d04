// Tables of numbers that a program reads at places that it computes.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace inlier::graph {

/// Such a table enters a program as one input: its address, which a double holds exactly. So the
/// program stays free of data, and each operation keeps to plain numbers.
inline double handle_of(const void* table) {
  return static_cast<double>(std::bit_cast<std::uintptr_t>(table));
}
template <typename Held>
const Held* held_by(double handle) {
  return std::bit_cast<const Held*>(static_cast<std::uintptr_t>(handle));
}

/// Straight pieces between points, which stay level beyond the ends.
class Lookup {
 public:
  /// At least two points, with x finite and strictly ascending.
  Lookup(std::vector<double> x, std::vector<double> y);

  [[nodiscard]] double value(double at) const;
  [[nodiscard]] double slope(double at) const;

 private:
  [[nodiscard]] std::size_t bucket_of(double at) const;
  [[nodiscard]] std::size_t piece_at(double at) const;

  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<double> slopes_;
  double buckets_per_unit_;
  /// How many points lie before each of as many equal buckets, which shortens the search.
  std::vector<std::uint32_t> before_;
};

}  // namespace inlier::graph
