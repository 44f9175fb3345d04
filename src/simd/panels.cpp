#include "simd/panels.hpp"

#include <algorithm>
#include <array>

#include "simd/targets.hpp"

// Highway includes this file again for every instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/panels.cpp"
#include <hwy/foreach_target.h>

#include "simd/vector_math-inl.hpp"

#if HWY_ARCH_X86
#include <xmmintrin.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace inlier::simd::HWY_NAMESPACE {
namespace {

// Panels worked on together stay within this much of the second-level cache.
constexpr std::size_t cached_doubles = std::size_t{1} << 16;
// Where two do not fit, this many at least share each read from main memory.
constexpr std::size_t panels_past_the_cache = 8;

/// Products of distant rows' covariances underflow, and many x86 processors are a hundred times
/// slower on the subnormal numbers that result.
class FlushToZero {
#if HWY_ARCH_X86
 public:
  FlushToZero() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

/// A few columns of one panel, held in registers.
template <std::size_t width>
class Tile {
 public:
  static constexpr std::size_t height = width > 1 ? 4 : std::max<std::size_t>(4, 2 * lanes);
  static constexpr std::size_t vectors = height * width / lanes;
  static constexpr std::size_t columns = std::max<std::size_t>(1, (lanes == 8 ? 16 : 8) / vectors);
  static constexpr std::size_t stride = height * width;

  static HWY_INLINE Vector entry(const double* at) {
    if constexpr (width == 1) return all(*at);
    return hn::Load(tag, at);
  }
  /// Column 0 of a row.
  static HWY_INLINE double* row(const Panels& matrix, std::size_t index) {
    return matrix.data + (matrix.layout.start(index / height) + index % height) * width;
  }

  HWY_INLINE Tile(double* panel, std::size_t first_column) : home_(panel + first_column * stride) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < columns * vectors; ++i) held_[i] = hn::Load(tag, home_ + i * lanes);
  }

  /// Column c loses the product of `panel` with row c of `rows`, over columns [from, to).
  HWY_INLINE void subtract(const double* panel, const double* rows, std::size_t from,
                           std::size_t to) {
    for (std::size_t k = from * stride; k < to * stride; k += stride) {
      Vector left[vectors];  // NOLINT(modernize-avoid-c-arrays): as `held_`.
#pragma GCC unroll 8
      for (std::size_t m = 0; m < vectors; ++m) left[m] = hn::Load(tag, panel + k + m * lanes);
#pragma GCC unroll 8
      for (std::size_t c = 0; c < columns; ++c) take(c, left, entry(rows + k + c * width));
    }
  }

  /// Divides by the diagonal block that starts at `block`, and stores the result. If that block
  /// lies within this tile, it is factorised on the way.
  template <bool holds_block>
  HWY_INLINE void finish(double* block) {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < columns; ++c) {
      double* pivot = block + c * stride + c * width;
      if constexpr (holds_block) store(c);
      const Vector inverse = holds_block ? hn::Div(all(1), hn::Sqrt(entry(pivot))) : entry(pivot);
#pragma GCC unroll 8
      for (std::size_t m = c * vectors; m < (c + 1) * vectors; ++m) {
        held_[m] = hn::Mul(held_[m], inverse);
      }
      store(c);
      if constexpr (holds_block && width == 1) *pivot = hn::GetLane(inverse);
      if constexpr (holds_block && width > 1) hn::Store(inverse, tag, pivot);
#pragma GCC unroll 8
      for (std::size_t later = c + 1; later < columns; ++later) {
        take(later, &held_[c * vectors], entry(block + c * stride + later * width));
      }
    }
  }

  HWY_INLINE void store() const {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < columns; ++c) store(c);
  }

 private:
  HWY_INLINE void take(std::size_t column, const Vector* left, Vector factor) {
#pragma GCC unroll 8
    for (std::size_t m = 0; m < vectors; ++m) {
      held_[column * vectors + m] = hn::NegMulAdd(left[m], factor, held_[column * vectors + m]);
    }
  }
  HWY_INLINE void store(std::size_t column) const {
#pragma GCC unroll 8
    for (std::size_t m = column * vectors; m < (column + 1) * vectors; ++m) {
      hn::Store(held_[m], tag, home_ + m * lanes);
    }
  }

  double* home_;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array is not compiled for the instruction set.
  Vector held_[columns * vectors];
};

/// Calls visit(panel, column) for the tiles in the first `columns` columns, each after those to its
/// left and above it. `depth` is the length of the rows that a visit reads.
template <typename T, typename Visit>
HWY_INLINE void for_each_tile(const Panels& matrix, std::size_t columns, std::size_t depth,
                              Visit visit) {
  [[maybe_unused]] const FlushToZero flush;
  const std::size_t panels = matrix.layout.panels();
  const std::size_t cached = cached_doubles / (T::stride * depth);
  const std::size_t together = cached > 1 ? cached : panels_past_the_cache;
  const bool lower = matrix.layout.columns == 0;
  for (std::size_t first = 0; first < panels; first += together) {
    const std::size_t last = std::min(first + together, panels);
    for (std::size_t column = 0; column < columns; column += T::columns) {
      const std::size_t diagonal = column / T::height;
      const std::size_t end = matrix.upper ? std::min(last, diagonal + 1) : last;
      for (std::size_t panel = lower ? std::max(first, diagonal) : first; panel < end; ++panel) {
        visit(panel, column);
      }
    }
  }
}

template <typename T>
void factorise(const Panels& triangle, std::size_t columns) {
  for_each_tile<T>(triangle, columns, columns, [&](std::size_t panel, std::size_t column) HWY_ATTR {
    double* own = T::row(triangle, panel * T::height);
    double* above = T::row(triangle, column);
    T tile(own, column);
    tile.subtract(own, above, 0, column);
    if (panel == column / T::height) {
      tile.template finish<true>(above + column * T::stride);
    } else {
      tile.template finish<false>(above + column * T::stride);
    }
  });
}

template <typename T>
void solve(const Panels& factor, const Panels& rows) {
  const std::size_t columns = rows.layout.columns;
  for_each_tile<T>(rows, columns, columns, [&](std::size_t panel, std::size_t column) HWY_ATTR {
    double* own = T::row(rows, panel * T::height);
    double* known = T::row(factor, column);
    T tile(own, column);
    tile.subtract(own, known, rows.upper ? panel * T::height : 0, column);
    tile.template finish<false>(known + column * T::stride);
  });
}

template <typename T>
void subtract_gram(const Panels& triangle, const Panels& rows) {
  const std::size_t depth = rows.layout.columns;
  for_each_tile<T>(
      triangle, rows.layout.rows, depth, [&](std::size_t panel, std::size_t column) HWY_ATTR {
        const std::size_t first = panel * T::height;
        T tile(T::row(triangle, first), column);
        tile.subtract(T::row(rows, first), T::row(rows, column), rows.upper ? first : 0, depth);
        tile.store();
      });
}

template <typename T>
void project(const Panels& rows, const double* vector, double* products, double* squares) {
  [[maybe_unused]] const FlushToZero flush;
  constexpr std::size_t width = T::stride / T::height;
  for (std::size_t first = 0; first < rows.layout.rows; first += T::height) {
    const double* panel = T::row(rows, first);
    for (std::size_t lane = 0; lane < T::stride; lane += lanes) {
      Vector product = all(0);
      Vector square = all(0);
      for (std::size_t k = rows.upper ? first : 0; k < rows.layout.columns; ++k) {
        const Vector value = hn::Load(tag, panel + k * T::stride + lane);
        product = hn::MulAdd(value, T::entry(vector + k * width), product);
        square = hn::MulAdd(value, value, square);
      }
      hn::Store(product, tag, products + first * width + lane);
      hn::Store(square, tag, squares + first * width + lane);
    }
  }
}

template <typename T>
PanelRoutines routines_for() {
  return {T::height, &factorise<T>, &solve<T>, &subtract_gram<T>, &project<T>};
}

[[maybe_unused]] PanelRoutines routines(std::size_t width) {
  return width == 1 ? routines_for<Tile<1>>() : routines_for<Tile<lanes>>();
}

}  // namespace
}  // namespace inlier::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inlier::simd {

PanelRoutines panel_routines(std::size_t width, const InstructionSet& set) {
  using Maker = PanelRoutines (*)(std::size_t);
  const std::array<std::pair<std::string_view, Maker>, 3> makers = {
      {{"avx512", HWY_CHOOSE_AVX3(routines)},
       {"avx2", HWY_CHOOSE_AVX2(routines)},
       {"neon", HWY_CHOOSE_NEON(routines)}}};
  for (const auto& [name, make] : makers) {
    if (name == set.name) return make(width);
  }
  return HWY_STATIC_DISPATCH(routines)(width);
}

}  // namespace inlier::simd
#endif
