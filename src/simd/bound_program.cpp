#include "simd/bound_program.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace inlier::simd {
namespace {

using graph::Register;
using Space = Register::Space;

// A window on this selects the first n lanes.
constexpr auto lane_masks = [] {
  std::array<std::uint64_t, 2 * most_lanes> bits{};
  std::fill_n(bits.begin(), most_lanes, ~std::uint64_t{0});
  return std::bit_cast<std::array<double, 2 * most_lanes>>(bits);
}();

std::size_t rounded_up(std::size_t n, std::size_t power_of_two) {
  return (n + power_of_two - 1) & ~(power_of_two - 1);
}

class Binder {
 public:
  Binder(const graph::Program& program, const Data& data, BoundProgram& bound)
      : program_(program), data_(data), bound_(bound), lanes_(bound.set.lanes) {}

  void bind() {
    bound_.dimension = data_.dimension;
    bound_.common_length = program_.common_registers * lanes_;
    bound_.workspace.resize(bound_.common_length + lanes_);
    for (const auto& constant : program_.constants) fill(constant.where, constant.value);
    for (const graph::Link& input : program_.inputs) {
      fill(input.where, data_.inputs.at(input.index));
    }
    run(steps(program_.before_data), frame());
    for (const graph::Plate& plate : program_.plates) bound_.plates.push_back(bind_plate(plate));
    run(steps(program_.after_data), frame());

    bound_.parameters = coordinates(program_.parameters);
    bound_.gradient = coordinates(program_.gradient);
    bound_.before_rows = steps(program_.before_rows);
    bound_.after_rows = steps(program_.after_rows);
    for (const Register value : program_.values) bound_.values.push_back(address(value).offset);
    for (const auto& [plate, where] : program_.rows) {
      bound_.rows.push_back({plate, address(where, bound_.plates[plate].tile_length).offset});
    }
  }

 private:
  Frame frame() { return {.bases = {bound_.workspace.data()}, .width = bound_.width}; }

  // A stream's reader takes one row of every result, and those must not share a set of the cache.
  [[nodiscard]] std::size_t result_length(std::size_t tile_length) const {
    return tile_length + (data_.streamed ? most_lanes : 0);
  }

  [[nodiscard]] Address address(Register where, std::size_t tile_length = 0) const {
    const auto at = [](Base base, std::size_t offset) {
      return Address{base, static_cast<std::uint32_t>(offset)};
    };
    switch (where.space) {
      case Space::common: return at(Base::work, where.index * lanes_);
      case Space::row: return at(Base::work, bound_.common_length + where.index * tile_length);
      case Space::data: return at(Base::data, where.index * tile_length);
      default: return at(Base::results, where.index * result_length(tile_length));
    }
  }

  void fill(Register where, double value) { std::fill_n(frame()[address(where)], lanes_, value); }

  [[nodiscard]] std::vector<BoundProgram::Coordinate> coordinates(
      std::span<const graph::Link> links) const {
    std::vector<BoundProgram::Coordinate> result;
    for (const graph::Link& link : links) {
      result.push_back({data_.coordinates.at(link.index), address(link.where).offset});
    }
    return result;
  }

  [[nodiscard]] std::vector<Step> steps(std::span<const graph::Instruction> code,
                                        std::size_t tile_length = 0) const {
    std::vector<Step> result;
    result.reserve(code.size());
    for (const graph::Instruction& instruction : code) {
      Step step{.op = instruction.op, .out = address(instruction.out, tile_length)};
      for (unsigned i = 0; i < step.in.size(); ++i) {
        step.in.at(i) = address(instruction.in.at(i), tile_length);
        if (instruction.in.at(i).space != Space::common) step.by_row |= 1U << i;
      }
      step.kernel = bound_.set.find(step.op, step.by_row);
      result.push_back(step);
    }
    return result;
  }

  BoundPlate bind_plate(const graph::Plate& code) {
    const Rows& rows = data_.plates.at(code.number);
    BoundPlate plate{.rows = rows.count};
    plate.tile_length =
        std::clamp(rounded_up(rows.count * bound_.width, lanes_), lanes_, longest_tile);
    plate.tile_rows = plate.tile_length / bound_.width;
    plate.tiles = (rows.count + plate.tile_rows - 1) / plate.tile_rows;
    plate.data_per_tile = code.kept_data_registers * plate.tile_length;
    plate.results_per_tile = code.result_registers * result_length(plate.tile_length);
    plate.body = steps(code.body, plate.tile_length);
    for (const Register sum : code.sums) plate.sums.push_back(address(sum).offset);
    for (const graph::Link& link : code.gathers) {
      if (link.index < data_.indices.size()) {
        plate.gathers.push_back(indexed(link, plate, rows));
      } else {
        plate.feeds.emplace_back(link.index - data_.indices.size(),
                                 address(link.where, plate.tile_length));
      }
    }
    for (const graph::Link& link : code.scatters) {
      plate.scatters.push_back(indexed(link, plate, rows));
    }
    if (plate.blocks() > 1 && !data_.streamed) assign_slots(plate);
    bound_.workspace.resize(std::max(
        bound_.workspace.size(), bound_.common_length + code.row_registers * plate.tile_length));
    prepare_data(plate, code, rows);
    return plate;
  }

  // Padding repeats the last row, so that it computes nothing stranger than the real rows do.
  [[nodiscard]] BoundPlate::Indexed indexed(const graph::Link& link, const BoundPlate& plate,
                                            const Rows& rows) const {
    BoundPlate::Indexed result{address(link.where, plate.tile_length),
                               link.where.space != Space::common,
                               std::vector<std::uint32_t>(plate.tiles * plate.tile_rows)};
    const std::span<const std::uint32_t> index = data_.indices.at(link.index);
    for (std::size_t i = 0; i < result.targets.size(); ++i) {
      result.targets[i] = index[rows[std::min(i, rows.count - 1)]];
    }
    return result;
  }

  void assign_slots(BoundPlate& plate) const {
    constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    const std::size_t block_rows = BoundPlate::tiles_per_block * plate.tile_rows;
    for (BoundPlate::Indexed& scatter : plate.scatters) {
      std::vector<std::uint32_t> slot_of(data_.dimension, none);
      std::size_t first_of_block = 0;
      for (std::size_t row = 0; row < plate.rows; ++row) {
        if (row % block_rows == 0) first_of_block = plate.slot_coordinates.size();
        std::uint32_t& slot = slot_of[scatter.targets[row]];
        if (slot == none || slot < first_of_block) {
          slot = static_cast<std::uint32_t>(plate.slot_coordinates.size());
          plate.slot_coordinates.push_back(scatter.targets[row]);
        }
        scatter.targets[row] = slot;
      }
    }
  }

  void prepare_data(BoundPlate& plate, const graph::Plate& code, const Rows& rows) {
    const std::vector<Step> prepare = steps(code.prepare, plate.tile_length);
    const auto shift = static_cast<unsigned>(std::countr_zero(bound_.width));
    Buffer scratch(code.data_registers * plate.tile_length);
    plate.data.reserve(plate.tiles * plate.data_per_tile);
    Frame tile_frame = frame();
    for (std::size_t tile = 0; tile < plate.tiles; ++tile) {
      bound_.enter_tile(tile_frame, plate, tile);
      tile_frame.bases[Base::data] = scratch.data();
      for (const graph::Link& link : code.columns) {
        const std::span<const double> column = data_.columns.at(link.index);
        double* out = tile_frame[address(link.where, plate.tile_length)];
        for (std::size_t i = 0; i < plate.tile_length; ++i) {
          out[i] = column[rows[std::min(tile * plate.tile_rows + (i >> shift), rows.count - 1)]];
        }
      }
      run(prepare, tile_frame);
      plate.data.insert(plate.data.end(), scratch.data(), scratch.data() + plate.data_per_tile);
    }
    for (const Register sum : code.data_sums) {
      bound_.set.fold(tile_frame[address(sum)], bound_.width);
    }
  }

  const graph::Program& program_;
  const Data& data_;
  BoundProgram& bound_;
  std::size_t lanes_;
};

}  // namespace

void BoundProgram::enter_tile(Frame& frame, const BoundPlate& plate, std::size_t tile) const {
  const std::size_t elements =
      std::min(plate.tile_rows, plate.rows - tile * plate.tile_rows) * width;
  frame.length = rounded_up(elements, set.lanes);
  frame.last_lanes = &lane_masks[most_lanes - (set.lanes - (frame.length - elements))];
  // Only `prepare` writes to data registers, and it does so in a scratch tile.
  frame.bases[Base::data] = const_cast<double*>(plate.data.data()) + tile * plate.data_per_tile;
}

BoundProgram bind(const graph::Program& program, const Data& data, std::size_t width,
                  const InstructionSet& set) {
  BoundProgram bound{.set = set, .width = width, .streamed = data.streamed};
  Binder(program, data, bound).bind();
  return bound;
}

double estimated_nanoseconds(const graph::Program& program, const Data& data) {
  double total = 2.0 * static_cast<double>(program.before_rows.size() + program.after_rows.size());
  for (const graph::Plate& plate : program.plates) {
    const std::size_t steps =
        plate.body.size() + 8 * (plate.gathers.size() + plate.scatters.size());
    total += static_cast<double>(steps) *
             (4 + 0.07 * static_cast<double>(data.plates.at(plate.number).count));
  }
  return total;
}

}  // namespace inlier::simd
