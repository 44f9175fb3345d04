// The mathematical functions under their global names, which are all that a GPU compiler has.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>  // NOLINT(modernize-deprecated-headers)
#define INLIER_ALWAYS_INLINE [[gnu::always_inline]] inline
#define INLIER_UNROLL _Pragma("GCC unroll 16")
#else
#define INLIER_ALWAYS_INLINE inline
#define INLIER_UNROLL _Pragma("unroll")
#endif

namespace inlier {

inline constexpr double two_pi = 6.283185307179586;

#ifdef __CUDACC_RTC__
inline double plain_infinity() { return __longlong_as_double(0x7FF0000000000000); }
inline double plain_nan() { return __longlong_as_double(0x7FF8000000000000); }
#else
inline double plain_infinity() { return HUGE_VAL; }
inline double plain_nan() { return NAN; }
#endif

}  // namespace inlier
