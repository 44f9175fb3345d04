// Lets the compiler use this machine's fused and wider instructions in plain loops.
#pragma once

#include "simd/kernels.hpp"

namespace inlier::simd {

#if defined(__x86_64__) && !defined(INLIER_NATIVE_ONLY)
template <typename Work>
[[gnu::target("avx2,fma"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}

template <typename Work>
[[gnu::target("avx2,fma,avx512f,avx512vl,avx512dq"), gnu::flatten]] auto with_avx512(
    const Work& work) {
  return work();
}

/// Calls `work`, with all that it calls in headers compiled for the chosen instruction set. Its
/// loops are of this length, and those too short to fill a register of AVX-512 gain nothing by it.
template <std::size_t length, typename Work>
auto widened(const Work& work) {
  if constexpr (length >= most_lanes) {
    static const bool has_avx512 = chosen_instruction_set().name == "avx512";
    if (has_avx512) return with_avx512(work);
  }
  static const bool has_avx2 = chosen_instruction_set().name.starts_with("avx");
  if (has_avx2) return with_avx2(work);
  // Few x86 processors lack AVX2, so this copy is not worth the compile time of flattening.
  return work();
}
#else
/// There is one instruction set, so `work` is only flattened.
template <std::size_t length, typename Work>
[[gnu::flatten]] auto widened(const Work& work) {
  return work();
}
#endif

}  // namespace inlier::simd
