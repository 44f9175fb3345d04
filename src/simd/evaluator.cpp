#include "simd/evaluator.hpp"

#include <algorithm>
#include <cstring>

namespace inlier::simd {
namespace {

template <std::size_t width>
void add_to(double* target, const double* source) {
  std::array<double, width> sum{};  // A local copy shows the compiler that nothing overlaps.
  for (std::size_t k = 0; k < width; ++k) sum[k] = target[k] + source[k];
  std::memcpy(target, sum.data(), sizeof sum);
}

// Data larger than this do not stay in the second-level cache between runs.
constexpr std::size_t cached_doubles = std::size_t{1} << 16;
constexpr std::size_t doubles_per_line = 8;

// A tile's data are read in a few bursts, which the processor's own prefetcher does not foresee.
// Asking for a little of the next tile before each step keeps the memory busy throughout.
void run_fetching(std::span<const Step> steps, const Frame& frame, std::span<const double> next) {
  const std::size_t share = next.size() / steps.size() + 1;
  std::size_t fetched = 0;
  std::size_t due = 0;
  for (const Step& step : steps) {
    due = std::min(due + share, next.size());
    for (; fetched < due; fetched += doubles_per_line) __builtin_prefetch(&next[fetched], 0, 2);
    step.kernel(step, frame);
  }
}

}  // namespace

Evaluator::Evaluator(const BoundProgram& program, const Workers& workers)
    : program_(&program), workers_(&workers), workspace_(program.workspace) {
  for (const BoundPlate& plate : program.plates) {
    results_.emplace_back((program.streamed ? 1 : plate.tiles) * plate.results_per_tile);
  }
}

template <std::size_t width>
void Evaluator::work_on(const BoundPlate& plate, std::size_t tile, const Frame& frame,
                        const double* positions, double* targets) {
  const std::size_t first = tile * plate.tile_rows;
  for (const BoundPlate::Indexed& gather : plate.gathers) {
    double* out = frame[gather.where];
    const std::uint32_t* index = &gather.targets[first];
    for (std::size_t row = 0, rows = frame.length / width; row < rows; ++row) {
      std::memcpy(out + row * width, positions + index[row] * width, width * sizeof(double));
    }
  }
  if (tile + 1 < plate.tiles && plate.data.size() > cached_doubles && !plate.body.empty()) {
    run_fetching(
        plate.body, frame,
        std::span(plate.data).subspan((tile + 1) * plate.data_per_tile, plate.data_per_tile));
  } else {
    simd::run(plate.body, frame);
  }
  for (const BoundPlate::Indexed& scatter : plate.scatters) {
    const double* values = frame[scatter.where];
    const std::uint32_t* index = &scatter.targets[first];
    const std::size_t stride = scatter.by_row ? width : 0;
    for (std::size_t row = 0, rows = std::min(plate.tile_rows, plate.rows - first); row < rows;
         ++row) {
      add_to<width>(targets + index[row] * width, values + row * stride);
    }
  }
}

template <std::size_t width>
void Evaluator::run_block(std::size_t plate_number, std::size_t block, double* workspace,
                          const double* positions, double* targets) {
  const BoundPlate& plate = program_->plates[plate_number];
  Frame frame{.bases = {workspace}, .width = width};
  const std::size_t end = std::min(plate.tiles, (block + 1) * BoundPlate::tiles_per_block);
  for (std::size_t tile = block * BoundPlate::tiles_per_block; tile < end; ++tile) {
    program_->enter_tile(frame, plate, tile);
    frame.bases[Base::results] = results_[plate_number].data() + tile * plate.results_per_tile;
    work_on<width>(plate, tile, frame, positions, targets);
  }
}

template <std::size_t width>
void Evaluator::run_blocks(std::size_t plate_number, const double* positions, double* gradient) {
  const BoundPlate& plate = program_->plates[plate_number];
  const std::size_t lanes = program_->set.lanes;
  const std::size_t sums = plate.sums.size();
  block_sums_.resize(plate.blocks() * sums * lanes);
  slots_.assign(plate.slot_coordinates.size() * width, 0);
  const double nanoseconds =
      40.0 * static_cast<double>(BoundPlate::tiles_per_block * plate.body.size());
  workers_->for_each(plate.blocks(), nanoseconds, [&](std::size_t block) {
    Buffer own(workspace_.size());
    std::copy_n(workspace_.begin(), program_->common_length, own.begin());
    run_block<width>(plate_number, block, own.data(), positions, slots_.data());
    for (std::size_t i = 0; i < sums; ++i) {
      std::copy_n(&own[plate.sums[i]], lanes, &block_sums_[(block * sums + i) * lanes]);
    }
  });
  for (std::size_t i = 0; i < block_sums_.size(); ++i) {
    workspace_[plate.sums[i / lanes % sums] + i % lanes] += block_sums_[i];
  }
  for (std::size_t slot = 0; slot < plate.slot_coordinates.size(); ++slot) {
    add_to<width>(gradient + plate.slot_coordinates[slot] * width, &slots_[slot * width]);
  }
}

template <std::size_t width>
void Evaluator::start(const double* positions, double* gradient) {
  const BoundProgram& program = *program_;
  double* workspace = workspace_.data();
  workers_->stop_if_interrupted();
  for (const auto& [coordinate, offset] : program.parameters) {
    for (std::size_t lane = 0; lane < program.set.lanes; lane += width) {
      std::memcpy(workspace + offset + lane, positions + coordinate * width,
                  width * sizeof(double));
    }
  }
  simd::run(program.before_rows, {.bases = {workspace}, .width = width});
  if (gradient != nullptr) std::fill_n(gradient, program.dimension * width, 0);
  for (const BoundPlate& plate : program.plates) {
    for (const std::uint32_t sum : plate.sums) program.set.clear(workspace + sum);
  }
}

template <std::size_t width>
void Evaluator::finish(double* gradient) {
  const BoundProgram& program = *program_;
  double* workspace = workspace_.data();
  for (const BoundPlate& plate : program.plates) {
    for (const std::uint32_t sum : plate.sums) program.set.fold(workspace + sum, width);
  }
  simd::run(program.after_rows, {.bases = {workspace}, .width = width});
  for (const auto& [coordinate, offset] : program.gradient) {
    add_to<width>(gradient + coordinate * width, workspace + offset);
  }
}

template <std::size_t width>
void Evaluator::run_at_width(const double* positions, double* gradient) {
  start<width>(positions, gradient);
  for (std::size_t number = 0; number < program_->plates.size(); ++number) {
    if (program_->plates[number].blocks() > 1) {
      run_blocks<width>(number, positions, gradient);
    } else {
      run_block<width>(number, 0, workspace_.data(), positions, gradient);
    }
  }
  finish<width>(gradient);
}

void Evaluator::run(const double* positions, double* gradient) {
  switch (program_->width) {
    case 1: run_at_width<1>(positions, gradient); break;
    case 2: run_at_width<2>(positions, gradient); break;
    case 4: run_at_width<4>(positions, gradient); break;
    default: run_at_width<most_lanes>(positions, gradient);
  }
}

void Evaluator::begin(const double* positions, double* gradient) { start<1>(positions, gradient); }
void Evaluator::end(double* gradient) { finish<1>(gradient); }

void Evaluator::run_tile(std::size_t tile, std::span<const double* const> feeds,
                         const double* positions, double* gradient) {
  if (program_->plates.empty()) return;
  const BoundPlate& plate = program_->plates.front();
  Frame frame{.bases = {workspace_.data(), nullptr, results_.front().data()}};
  program_->enter_tile(frame, plate, tile);
  const std::size_t rows = std::min(plate.tile_rows, plate.rows - tile * plate.tile_rows);
  for (const auto& [number, where] : plate.feeds) {
    std::fill(std::copy_n(feeds[number], rows, frame[where]), frame[where] + frame.length, 0);
  }
  work_on<1>(plate, tile, frame, positions, gradient);
}

void Evaluator::take_rows(std::size_t output, std::vector<double>& out) {
  const auto [number, offset] = program_->rows[output];
  const BoundPlate& plate = program_->plates[number];
  out.resize(plate.rows * program_->width);
  for (std::size_t tile = 0; tile < plate.tiles; ++tile) {
    double* held = &results_[number][tile * plate.results_per_tile + offset];
    const std::size_t first = tile * plate.tile_length;
    std::copy_n(held, std::min(plate.tile_length, out.size() - first), &out[first]);
    std::fill_n(held, plate.tile_length, 0);
  }
}

}  // namespace inlier::simd
