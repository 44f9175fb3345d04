// One task's memory, as the host lays it out.
#pragma once

#include <boost/align/align_up.hpp>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "gpu/device/tasks.hpp"
#include "simd/bound_program.hpp"

namespace inlier::gpu {

using device::At;
using device::Byte;

/// Rounded up, so that any item may follow.
inline std::size_t aligned(std::size_t size) { return boost::alignment::align_up(size, 16); }

/// Arrays one after another.
struct Layout {
  template <typename Item>
  At<Item> reserve(std::size_t count) {
    const At<Item> place{size};
    size += aligned(count * sizeof(Item));
    return place;
  }

  std::size_t size = 0;
};

/// A program's data, in the order in which its printed code reads them.
struct Packed {
  /// It is bound at a width of 1.
  explicit Packed(const simd::BoundProgram& program);

  std::vector<double> numbers;
  std::vector<int> indices;
  std::size_t scattered = 0;
  std::size_t rows = 0;
};

class Parcel {
 public:
  /// The input begins with room for the task.
  Parcel(device::Kind of_kind, std::size_t of_teams, std::size_t task_size);

  template <typename Item>
  At<Item> add(std::span<const Item> items) {
    const At<Item> place{input.size()};
    const auto* bytes = reinterpret_cast<const Byte*>(items.data());
    const std::size_t size = aligned(input.size() + items.size_bytes());
    input.reserve(size);
    input.insert(input.end(), bytes, bytes + items.size_bytes());
    input.resize(size);
    return place;
  }
  device::Bound add(const Packed& program);

  template <typename Task>
  void set_task(const Task& task) {
    std::memcpy(input.data(), &task, sizeof task);
  }
  [[nodiscard]] const Byte* output_of(std::size_t team) const {
    return &outputs[team * output.size];
  }

  device::Kind kind;
  std::size_t teams;
  std::vector<Byte> input;
  Layout output;  ///< Of each team, as is `scratch`.
  Layout scratch;
  std::unique_ptr<Byte[]> outputs;  // NOLINT(modernize-avoid-c-arrays): a vector would clear it.
};

}  // namespace inlier::gpu
