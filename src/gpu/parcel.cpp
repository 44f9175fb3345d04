#include "gpu/parcel.hpp"

#include <algorithm>
#include <map>

namespace inlier::gpu {
namespace {

// As `scatter` in device/operations.hpp reads them.
void add_lists(std::span<const std::uint32_t> targets, std::vector<int>& indices) {
  std::map<std::uint32_t, std::vector<int>> rows;
  for (std::size_t i = 0; i < targets.size(); ++i) rows[targets[i]].push_back(static_cast<int>(i));
  indices.push_back(static_cast<int>(rows.size()));
  for (const auto& entry : rows) indices.push_back(static_cast<int>(entry.first));
  indices.push_back(0);
  for (const auto& entry : rows) {
    indices.push_back(indices.back() + static_cast<int>(entry.second.size()));
  }
  for (const auto& entry : rows) indices.append_range(entry.second);
}

// A long plate's targets are slots, of which a coordinate has several.
std::vector<std::uint32_t> coordinates_of(const simd::BoundPlate& plate,
                                          const simd::BoundPlate::Indexed& scatter) {
  std::vector<std::uint32_t> targets(std::from_range, std::span(scatter.targets).first(plate.rows));
  if (plate.slot_coordinates.empty()) return targets;
  for (std::uint32_t& target : targets) target = plate.slot_coordinates[target];
  return targets;
}

}  // namespace

Packed::Packed(const simd::BoundProgram& program) {
  std::size_t most = program.common_length / program.set.lanes;
  for (const simd::BoundPlate& plate : program.plates) most += plate.data.size();
  numbers.reserve(most);
  for (std::size_t at = 0; at < program.common_length; at += program.set.lanes) {
    numbers.push_back(program.workspace[at]);
  }
  for (const auto& one : program.parameters) indices.push_back(static_cast<int>(one.coordinate));
  for (const simd::BoundPlate& plate : program.plates) {
    indices.push_back(static_cast<int>(plate.rows));
    for (std::size_t offset = 0; offset < plate.data_per_tile; offset += plate.tile_length) {
      for (std::size_t tile = 0; tile < plate.tiles; ++tile) {
        numbers.append_range(
            std::span(plate.data)
                .subspan(tile * plate.data_per_tile + offset,
                         std::min(plate.tile_rows, plate.rows - tile * plate.tile_rows)));
      }
    }
    for (const auto& gather : plate.gathers) {
      indices.append_range(std::span(gather.targets).first(plate.rows));
    }
    for (const auto& scatter : plate.scatters) add_lists(coordinates_of(plate, scatter), indices);
    scattered += plate.scatters.size() * plate.rows;
    rows += plate.rows;
  }
  for (const auto& one : program.gradient) indices.push_back(static_cast<int>(one.coordinate));
}

Parcel::Parcel(device::Kind of_kind, std::size_t of_teams, std::size_t task_size)
    : kind(of_kind), teams(of_teams), input(aligned(task_size)) {}

device::Bound Parcel::add(const Packed& program) {
  constexpr std::size_t usual_rest = 4096;
  input.reserve(input.size() + std::span(program.numbers).size_bytes() + usual_rest);
  return {add<double>(program.numbers), add<int>(program.indices),
          scratch.reserve<double>(program.scattered), static_cast<int>(program.rows)};
}

}  // namespace inlier::gpu
