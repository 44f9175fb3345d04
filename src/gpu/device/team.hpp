// The threads that share one task: a block on the GPU, and a single thread if built for the host.
#pragma once

#include "support/plain_math.hpp"

#ifdef __CUDACC_RTC__
#define INLIER_KERNEL extern "C" __global__ __launch_bounds__(INLIER_LANES, 512 / INLIER_LANES)
#define INLIER_SHARED __shared__
#define INLIER_OUT_OF_LINE __noinline__
#else
#define INLIER_KERNEL extern "C"
#define INLIER_SHARED thread_local
#define INLIER_OUT_OF_LINE
#endif

namespace inlier::gpu::device {

#ifdef __CUDACC_RTC__
inline constexpr int lanes = INLIER_LANES;
inline int lane() { return threadIdx.x; }
/// After it, each lane sees what the others wrote before it.
inline void meet() { __syncthreads(); }

/// Every lane gets the very same total, so all take the same branches.
inline double team_sum(double value) {
  constexpr int warp = 32;
  for (int step = warp / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  if constexpr (lanes > warp) {
    __shared__ double by_warp[lanes / warp];
    meet();
    if (lane() % warp == 0) by_warp[lane() / warp] = value;
    meet();
    value = 0;
    for (const double part : by_warp) value += part;
  }
  return value;
}
#else
inline constexpr int lanes = 1;
inline int lane() { return 0; }
inline void meet() {}
inline double team_sum(double value) { return value; }
#endif

inline bool leads() { return lane() == 0; }

/// Shares out the numbers below `count`. A number always falls to the same lane.
template <typename Visit>
void for_own(int count, Visit visit) {
#ifdef __CUDACC_RTC__
#pragma unroll 1  // A lane seldom has more than one.
#endif
  for (int i = lane(); i < count; i += lanes) visit(i);
}

inline void fill(double* to, int count, double value) {
  for_own(count, [&](int i) { to[i] = value; });
}

inline void copy(double* to, const double* from, int count) {
  for_own(count, [&](int i) { to[i] = from[i]; });
}

inline double dot(const double* a, const double* b, int count) {
  double sum = 0;
  for_own(count, [&](int i) { sum += a[i] * b[i]; });
  return team_sum(sum);
}

inline void add_multiple(double* to, double factor, const double* from, int count) {
  for_own(count, [&](int i) { to[i] += factor * from[i]; });
}

}  // namespace inlier::gpu::device
