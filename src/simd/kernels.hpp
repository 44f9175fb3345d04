// One loop per operation, compiled for each instruction set.
//
// A register holds `width` parameter sets side by side: element i belongs to row i / width and to
// set i % width. So with a width of 1 the lanes are rows, and with the full width they are sets.
// A value that is common to all rows is a single vector with that same pattern.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "graph/op.hpp"

namespace inlier::simd {

inline constexpr std::size_t most_lanes = 8;

enum Base : std::uint8_t { work, data, results };

struct Address {
  std::uint32_t base = Base::work;
  std::uint32_t offset = 0;
};

/// The tile being worked on.
struct Frame {
  std::array<double*, 3> bases{};
  std::size_t length = 0;              ///< Elements: a multiple of the lanes.
  const double* last_lanes = nullptr;  ///< All bits set in the lanes of the last vector that count.
  std::size_t width = 1;

  [[nodiscard]] double* operator[](Address address) const {
    return bases[address.base] + address.offset;
  }
};

struct Step;
using Kernel = void (*)(const Step&, const Frame&);

struct Step {
  Kernel kernel = nullptr;
  graph::Op op = graph::Op::add;
  std::uint8_t by_row = 0;  ///< Bit i is set if operand i varies by row.
  Address out;
  std::array<Address, 3> in{};
};

struct InstructionSet {
  std::string_view name;
  std::size_t lanes = 1;
  Kernel (*find)(graph::Op op, unsigned by_row) = nullptr;
  void (*clear)(double* vector) = nullptr;
  /// Sums gather lane by lane. This adds up each set's lanes, leaving the total in all of them.
  void (*fold)(double* vector, std::size_t width) = nullptr;
};

/// Those that this machine runs, fastest first.
std::span<const InstructionSet> instruction_sets();

/// The fastest, unless the environment variable INLIER_SIMD names another.
const InstructionSet& chosen_instruction_set();

}  // namespace inlier::simd
