// The parts of one group's fit that run on the GPU.
#pragma once

#include "gpu/queue.hpp"
#include "rough/jeffreys.hpp"
#include "sample/accelerator.hpp"

namespace inlier::gpu {

/// `slopes` is for Jeffreys's prior, whose adjoints the program reads from `first_adjoint` on.
struct DensityCode {
  const graph::Program& program;
  const simd::BoundProgram& bound;  ///< At a width of 1.
  std::optional<rough::WeightedSlopes> slopes;
  std::size_t first_adjoint = 0;
  double nanoseconds = 0;  ///< Of an evaluation on the CPU.
};

/// It copies what it needs.
std::unique_ptr<sampling::Accelerator> accelerator_for(const DensityCode& density, Queue& queue);

/// Each row result of a program of one plate, summed over positions that are `stride` apart: result
/// after result. Nothing if the GPU cannot run it.
std::optional<std::vector<double>> sums_over_draws(const graph::Program& program,
                                                   const simd::BoundProgram& bound,
                                                   std::span<const double> positions,
                                                   std::size_t stride, Queue& queue);

}  // namespace inlier::gpu
