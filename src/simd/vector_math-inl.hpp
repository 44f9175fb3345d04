// Each operation on one vector, equal to graph::apply up to rounding. Included once per target.
#if defined(INLIER_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INLIER_VECTOR_MATH_INL
#undef INLIER_VECTOR_MATH_INL
#else
#define INLIER_VECTOR_MATH_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <limits>
#include <numbers>

#include "graph/op.hpp"
#include "support/plain_math.hpp"

// sleef.h hides the functions of instruction sets that the compiler's flags do not enable, so they
// are declared below under the names that it gives them.
#undef INLIER_SLEEF
#if HWY_TARGET == HWY_AVX3
#define INLIER_SLEEF(name, ulp) Sleef_##name##d8_##ulp##avx512f
#elif HWY_TARGET == HWY_AVX2
#define INLIER_SLEEF(name, ulp) Sleef_##name##d4_##ulp##avx2
#elif HWY_TARGET == HWY_NEON
#define INLIER_SLEEF(name, ulp) Sleef_##name##d2_##ulp##advsimd
#endif

HWY_BEFORE_NAMESPACE();
namespace inlier::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using graph::Op;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;

inline constexpr Tag tag;
inline constexpr std::size_t lanes = hn::MaxLanes(tag);

HWY_INLINE Vector all(double value) { return hn::Set(tag, value); }
HWY_INLINE Vector one_if(hn::Mask<Tag> mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE Vector nan_from(Vector source, Vector value) {
  return hn::IfThenElse(hn::IsNaN(source), source, value);
}
HWY_INLINE hn::Mask<Tag> either_zero(Vector a, Vector b) {
  return hn::Or(hn::Eq(a, all(0)), hn::Eq(b, all(0)));
}

// exp(a) = 2^k·exp(r), with |r| <= ln(2)/2. Adding `rounder` leaves k in the low bits of the sum,
// so no conversion is needed. A NaN passes through the polynomial.
struct SplitExp {
  explicit HWY_INLINE SplitExp(Vector a)
      : rounded(hn::MulAdd(a, all(std::numbers::log2e), all(rounder))) {
    const Vector k = hn::Sub(rounded, all(rounder));
    const Vector r = hn::NegMulAdd(k, all(ln2_rest), hn::NegMulAdd(k, all(ln2_leading), a));
    // Taylor's series to r^12 is good to 2e-16. Its terms are paired to shorten the chain.
    const auto pair = [&](double factorial, double next) HWY_ATTR {
      return hn::MulAdd(r, all(1 / (factorial * next)), all(1 / factorial));
    };
    const Vector r2 = hn::Mul(r, r);
    const Vector r4 = hn::Mul(r2, r2);
    const Vector low = hn::MulAdd(r2, pair(6, 4), pair(1, 2));
    const Vector middle = hn::MulAdd(r2, pair(5040, 8), pair(120, 6));
    const Vector high = hn::MulAdd(r2, pair(39916800, 12), pair(362880, 10));
    of_rest = hn::MulAdd(r, hn::MulAdd(r4, hn::MulAdd(r4, high, middle), low), all(1));
  }

  /// 2^(k - less), which must be a normal number.
  [[nodiscard]] HWY_INLINE Vector power_of_two(Vector less) const {
    const hn::RebindToUnsigned<Tag> bits;
    return hn::BitCast(tag, hn::ShiftLeft<52>(hn::BitCast(bits, hn::Sub(rounded, less))));
  }

  static constexpr double rounder = 0x1.8p52 + 1023;  // With the exponent's bias.
  // NOLINTNEXTLINE(modernize-use-std-numbers): cut short, so that k times it is exact.
  static constexpr double ln2_leading = 0x1.62e42feep-1;
  static constexpr double ln2_rest = 0x1.a39ef35793c76p-33;
  Vector rounded;
  Vector of_rest;
};

// Results below 1e-307 are flushed to zero: subnormal numbers are slow to compute with.
HWY_INLINE Vector exponential(Vector a) {
  const SplitExp split(hn::IfThenElse(hn::Gt(a, all(710)), all(710), a));
  const Vector half = hn::Mul(split.of_rest, split.power_of_two(all(1)));
  return hn::IfThenZeroElse(hn::Lt(a, all(-707)), hn::Add(half, half));
}

// Flushed sooner, since products of its results would be subnormal and count for nothing beside 1.
HWY_INLINE Vector decay(Vector a) {
  const Vector exponent = hn::Or(a, all(-0.0));
  const SplitExp split(exponent);
  return hn::IfThenZeroElse(hn::Lt(exponent, all(-600)),
                            hn::Mul(split.of_rest, split.power_of_two(all(0))));
}

// Highway's logarithms are right only inside their domains.
HWY_INLINE Vector with_log_domain(Vector argument, Vector logarithm) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Vector outside = hn::IfThenElse(hn::Eq(argument, all(0)), all(-infinity),
                                        all(std::numeric_limits<double>::quiet_NaN()));
  const Vector inside = hn::IfThenElse(hn::Eq(argument, all(infinity)), argument, logarithm);
  return hn::IfThenElse(hn::Gt(argument, all(0)), inside, outside);
}

#ifdef INLIER_SLEEF
using Raw = decltype(Vector().raw);
extern "C" {
Raw INLIER_SLEEF(sin, u35)(Raw);
Raw INLIER_SLEEF(cos, u35)(Raw);
Raw INLIER_SLEEF(tan, u35)(Raw);
Raw INLIER_SLEEF(atan, u35)(Raw);
Raw INLIER_SLEEF(tanh, u35)(Raw);
Raw INLIER_SLEEF(expm1, u10)(Raw);
Raw INLIER_SLEEF(erf, u10)(Raw);
Raw INLIER_SLEEF(atan2, u35)(Raw, Raw);
Raw INLIER_SLEEF(pow, u10)(Raw, Raw);
}

// The compiler's own operators work on these vectors as they do on numbers.
namespace orbit {

using Real = Raw;
HWY_INLINE Real root(Real x) { return hn::Sqrt(Vector{x}).raw; }
HWY_INLINE Real magnitude(Real x) { return hn::Abs(Vector{x}).raw; }

// A third of the bits, which are nearly a logarithm, is good to 4%. Halley's method does the rest.
HWY_INLINE Real cube_root(Real x) {
  const hn::RebindToUnsigned<Tag> bits;
  auto third = hn::ShiftRight<2>(hn::BitCast(bits, Vector{x}));
  third = hn::Add(third, hn::ShiftRight<2>(third));
  third = hn::Add(third, hn::ShiftRight<4>(third));
  third = hn::Add(third, hn::ShiftRight<8>(third));
  third = hn::Add(third, hn::ShiftRight<16>(third));
  const Real guess = hn::BitCast(tag, hn::Add(third, hn::Set(bits, 0x2A9F789300000000))).raw;
  const Real cube = guess * guess * guess;
  return guess * (cube + 2 * x) / (2 * cube + x);
}

#include "graph/orbit_math-inl.hpp"

}  // namespace orbit

// Most rows of a light curve are out of transit. They take the short ways in these two.
HWY_INLINE Vector angle_of(Vector y, Vector x) {
  const auto on_axis = hn::And(hn::Eq(y, all(0)), hn::Gt(hn::Abs(x), all(0)));
  if (!hn::AllTrue(tag, on_axis)) return Vector{INLIER_SLEEF(atan2, u35)(y.raw, x.raw)};
  return hn::CopySign(hn::IfThenElseZero(hn::Lt(x, all(0)), all(std::numbers::pi)), y);
}

template <Op op>
HWY_INLINE Vector overlap(Vector distance, Vector radius, Vector covered) {
  if (hn::AllTrue(tag, hn::Ge(distance, hn::Add(radius, all(1))))) return all(0);
  if (op == Op::overlap) return Vector{orbit::overlap(distance.raw, radius.raw, covered.raw)};
  return Vector{op == Op::overlap_by_radius ? orbit::overlap_by_radius(distance.raw, radius.raw)
                                            : orbit::overlap_by_distance(distance.raw, radius.raw)};
}
#endif

/// The others are computed lane by lane.
inline constexpr std::array vector_ops = {
#ifdef INLIER_SLEEF
    Op::sin,
    Op::cos,
    Op::tan,
    Op::atan,
    Op::tanh,
    Op::expm1,
    Op::erf,
    Op::atan2,
    Op::power,
    Op::floor,
    Op::kepler,
    Op::overlap,
    Op::overlap_by_distance,
    Op::overlap_by_radius,
#endif
#if HWY_TARGET != HWY_SCALAR
    Op::sqrt,
    Op::exp,
    Op::decay,
    Op::log,
    Op::log1p,
#endif
    Op::negate,
    Op::square,
    Op::reciprocal,
    Op::abs,
    Op::add,
    Op::subtract,
    Op::multiply,
    Op::chain,
    Op::divide,
    Op::min,
    Op::max,
    Op::less,
    Op::less_equal,
    Op::equal,
    Op::logistic,
    Op::where,
    Op::log_add_exp,
    Op::multiply_add,
    Op::multiply_subtract,
    Op::chain_add,
    Op::chain_subtract};

template <Op op>
HWY_INLINE Vector compute(Vector a, Vector b, Vector c) {
  switch (op) {
    case Op::negate: return hn::Neg(a);
    case Op::square: return hn::Mul(a, a);
    case Op::reciprocal: return hn::Div(all(1), a);
    case Op::sqrt: return hn::Sqrt(a);
    case Op::abs: return hn::Abs(a);
    case Op::exp: return exponential(a);
    case Op::decay: return decay(a);
    case Op::log: return with_log_domain(a, hn::Log(tag, a));
    case Op::log1p: return with_log_domain(hn::Add(a, all(1)), hn::Log1p(tag, a));
    case Op::add: return hn::Add(a, b);
    case Op::subtract: return hn::Sub(a, b);
    case Op::multiply: return hn::Mul(a, b);
    case Op::chain: return hn::IfThenZeroElse(either_zero(a, b), hn::Mul(a, b));
    case Op::divide: return hn::Div(a, b);
    case Op::min: return nan_from(a, hn::IfThenElse(hn::Lt(a, b), a, b));
    case Op::max: return nan_from(a, hn::IfThenElse(hn::Gt(a, b), a, b));
    case Op::less: return one_if(hn::Lt(a, b));
    case Op::less_equal: return one_if(hn::Le(a, b));
    case Op::equal: return one_if(hn::Eq(a, b));
    case Op::logistic:
      return hn::Div(hn::IfThenElse(hn::Ge(a, all(0)), all(1), b), hn::Add(all(1), b));
    case Op::where: return hn::IfThenElse(hn::Eq(a, all(0)), c, b);
    case Op::log_add_exp: return hn::Add(hn::IfThenElse(hn::Gt(a, b), a, b), c);
    case Op::multiply_add: return hn::MulAdd(a, b, c);
    case Op::multiply_subtract: return hn::NegMulAdd(a, b, c);
    case Op::chain_add: return hn::IfThenElse(either_zero(a, b), c, hn::MulAdd(a, b, c));
    case Op::chain_subtract: return hn::IfThenElse(either_zero(a, b), c, hn::NegMulAdd(a, b, c));
#ifdef INLIER_SLEEF
    case Op::sin: return Vector{INLIER_SLEEF(sin, u35)(a.raw)};
    case Op::cos: return Vector{INLIER_SLEEF(cos, u35)(a.raw)};
    case Op::tan: return Vector{INLIER_SLEEF(tan, u35)(a.raw)};
    case Op::atan: return Vector{INLIER_SLEEF(atan, u35)(a.raw)};
    case Op::tanh: return Vector{INLIER_SLEEF(tanh, u35)(a.raw)};
    case Op::expm1: return Vector{INLIER_SLEEF(expm1, u10)(a.raw)};
    case Op::erf: return Vector{INLIER_SLEEF(erf, u10)(a.raw)};
    case Op::atan2: return angle_of(a, b);
    case Op::floor: return hn::Floor(a);
    case Op::kepler: return Vector{orbit::kepler(a.raw, b.raw)};
    case Op::overlap:
    case Op::overlap_by_distance:
    case Op::overlap_by_radius: return overlap<op>(a, b, c);
    case Op::power: return Vector{INLIER_SLEEF(pow, u10)(a.raw, b.raw)};
#endif
    default: return a;
  }
}

}  // namespace inlier::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
