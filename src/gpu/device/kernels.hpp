// What a team does with its place in a launch. Printed source includes this and names `Programs`.
#pragma once

#include "gpu/device/ascent.hpp"
#include "gpu/device/chain_run.hpp"
#include "gpu/device/operations.hpp"

namespace inlier::gpu::device {

template <typename Program>
void sum_rows(const RowSumsTask& task, const Memory& memory) {
  double* sums = task.sums.in(memory.output);
  fill(sums, task.results * task.program.rows, 0);
  meet();
  for (long draw = 0; draw < task.draws; ++draw) {
    evaluate<Program>(task.program, memory, task.positions.in(memory.input) + draw * task.stride,
                      nullptr, sums);
  }
}

template <typename Programs>
void work(Byte* launch, unsigned team) {
  const Place& place = At<Place>().in(launch)[team];
  const Memory memory{place.input.in(launch), place.output.in(launch), place.scratch.in(launch),
                      place.member};
  if constexpr (!Programs::is_density) {
    sum_rows<typename Programs::Main>(*At<RowSumsTask>().in(memory.input), memory);
  } else if (place.kind == Kind::chains) {
    ChainRun<Programs>(*At<ChainTask>().in(memory.input), memory).run();
  } else {
    Ascent<Programs>(*At<AscentTask>().in(memory.input), memory).run();
  }
}

}  // namespace inlier::gpu::device

#ifdef __CUDACC_RTC__
#define INLIER_ENTRY(Programs)                               \
  INLIER_KERNEL void inlier_work(unsigned char* launch) {    \
    inlier::gpu::device::work<Programs>(launch, blockIdx.x); \
  }
#else
#define INLIER_ENTRY(Programs)                                           \
  INLIER_KERNEL void inlier_work(unsigned char* launch, unsigned team) { \
    inlier::gpu::device::work<Programs>(launch, team);                   \
  }
#endif
