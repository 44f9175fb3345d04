// A program with data laid out in tiles, and all that no parameter changes already computed.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/program.hpp"
#include "simd/kernels.hpp"

namespace inlier::simd {

// The few registers that are live at once then fit the first-level cache.
inline constexpr std::size_t longest_tile = 512;

using Buffer =
    std::vector<double, boost::alignment::aligned_allocator<double, most_lanes * sizeof(double)>>;

/// Some rows of a table: those in `list`, or `count` in a run from `first` if it is null.
struct Rows {
  std::size_t count = 0;
  std::size_t first = 0;
  const std::uint32_t* list = nullptr;

  [[nodiscard]] std::size_t operator[](std::size_t i) const {
    return list == nullptr ? first + i : list[first + i];
  }
  [[nodiscard]] Rows part(std::size_t from, std::size_t length) const {
    return {length, first + from, list};
  }
};

/// What the leaves and plates of a graph stand for, by their numbers. Binding copies what it needs.
struct Data {
  std::size_t dimension = 0;
  std::vector<double> inputs;
  std::vector<std::uint32_t> coordinates;               ///< Of each parameter leaf.
  std::vector<std::span<const double>> columns;         ///< By table row.
  std::vector<std::span<const std::uint32_t>> indices;  ///< Each table row's coordinate.
  std::vector<Rows> plates;
  /// For a program of one plate that is run a tile at a time. Element leaves numbered past
  /// `indices` are then feeds: numbers that the caller gives with each tile.
  bool streamed = false;
};

struct BoundPlate {
  /// Rows are summed in blocks of a fixed size, so that threads do not change the rounding.
  static constexpr std::size_t tiles_per_block = 64;

  struct Indexed {
    Address where;
    bool by_row = true;
    std::vector<std::uint32_t> targets;  ///< One per row, padded to whole tiles.
  };

  std::size_t rows = 0;
  std::size_t tile_length = 0;  ///< Elements in one register.
  std::size_t tile_rows = 0;
  std::size_t tiles = 0;
  std::size_t data_per_tile = 0;
  std::size_t results_per_tile = 0;
  Buffer data;
  std::vector<Indexed> gathers;
  std::vector<std::pair<std::size_t, Address>> feeds;
  std::vector<Step> body;
  /// With several blocks their targets are slots, each block having its own for a coordinate.
  std::vector<Indexed> scatters;
  std::vector<std::uint32_t> slot_coordinates;
  std::vector<std::uint32_t> sums;  ///< Offsets in the workspace.

  [[nodiscard]] std::size_t blocks() const {
    return (tiles + tiles_per_block - 1) / tiles_per_block;
  }
};

struct BoundProgram {
  struct Coordinate {
    std::uint32_t coordinate = 0;
    std::uint32_t offset = 0;
  };
  struct RowResult {
    std::size_t plate = 0;
    std::uint32_t offset = 0;
  };

  InstructionSet set;
  std::size_t width = 1;  ///< Parameter sets per run.
  std::size_t dimension = 0;
  bool streamed = false;
  Buffer workspace;  ///< The common registers, then room for one tile.
  std::size_t common_length = 0;
  std::vector<Coordinate> parameters;
  std::vector<Step> before_rows;
  std::vector<BoundPlate> plates;
  std::vector<Step> after_rows;
  std::vector<std::uint32_t> values;
  std::vector<RowResult> rows;
  std::vector<Coordinate> gradient;

  /// Points a frame at one tile's data.
  void enter_tile(Frame& frame, const BoundPlate& plate, std::size_t tile) const;
};

/// `width` is a power of two, at most the set's lanes.
BoundProgram bind(const graph::Program& program, const Data& data, std::size_t width,
                  const InstructionSet& set = chosen_instruction_set());

/// A rough time for one parameter set, from the sizes alone: it steers work and never a result.
double estimated_nanoseconds(const graph::Program& program, const Data& data);

inline void run(std::span<const Step> steps, const Frame& frame) {
  for (const Step& step : steps) step.kernel(step, frame);
}

}  // namespace inlier::simd
