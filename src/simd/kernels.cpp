#include "simd/kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "inlier/error.hpp"
#include "simd/targets.hpp"

// Highway includes this file again for every instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>

#include "simd/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inlier::simd::HWY_NAMESPACE {
namespace {

/// Operand `which` of a step: a stream of vectors, or one that stays in a register.
template <Op op, unsigned by_row, unsigned which>
class Operand {
 public:
  HWY_INLINE Operand(const Step& step, const Frame& frame) {
    if constexpr (streams) {
      rows_ = frame[step.in[which]];
    } else if constexpr (which < graph::arity(op)) {
      common_ = hn::Load(tag, frame.bases[Base::work] + step.in[which].offset);
    }
  }
  HWY_INLINE Vector operator[](std::size_t i) const {
    if constexpr (streams) return hn::Load(tag, rows_ + i);
    return common_;
  }

 private:
  static constexpr bool streams = ((by_row >> which) & 1U) != 0;
  const double* rows_ = nullptr;
  Vector common_ = hn::Zero(tag);
};

template <Op op, unsigned by_row>
void map(const Step& step, const Frame& frame) {
  const Operand<op, by_row, 0> a(step, frame);
  const Operand<op, by_row, 1> b(step, frame);
  const Operand<op, by_row, 2> c(step, frame);
  if constexpr (by_row == 0) {
    hn::Store(compute<op>(a[0], b[0], c[0]), tag, frame.bases[Base::work] + step.out.offset);
  } else {
    double* out = frame[step.out];
    const std::size_t length = frame.length;
    std::size_t i = 0;
    for (; i + lanes < length; i += 2 * lanes) {
      const Vector first = compute<op>(a[i], b[i], c[i]);
      const Vector second = compute<op>(a[i + lanes], b[i + lanes], c[i + lanes]);
      hn::Store(first, tag, out + i);
      hn::Store(second, tag, out + i + lanes);
    }
    if (i < length) hn::Store(compute<op>(a[i], b[i], c[i]), tag, out + i);
  }
}

void map_lane_by_lane(const Step& step, const Frame& frame) {
  const auto operand = [&](unsigned which, std::size_t i) {
    return frame[step.in[which]][((step.by_row >> which) & 1U) != 0 ? i : i % lanes];
  };
  double* out = frame[step.out];
  const std::size_t distinct = step.by_row == 0 ? frame.width : frame.length;
  for (std::size_t i = 0; i < distinct; ++i) {
    out[i] = graph::apply(step.op, operand(0, i), operand(1, i), operand(2, i));
  }
  for (std::size_t i = distinct; i < lanes; ++i) out[i] = out[i - distinct];
}

// sum_log1p_unit holds a product: each factor is at most 2, so a tile's cannot overflow.
template <Op op>
HWY_INLINE Vector accumulate(Vector held, Vector a, Vector b) {
  if constexpr (op == Op::sum) return hn::Add(held, a);
  if constexpr (op == Op::sum_log1p_unit) return hn::MulAdd(held, a, held);
  return compute<op == Op::sum_chain ? Op::chain_add : Op::multiply_add>(a, b, held);
}

template <Op op, unsigned by_row>
HWY_INLINE Vector total_of_tile(const Step& step, const Frame& frame) {
  const Operand<op, by_row, 0> a(step, frame);
  const Operand<op, by_row, 1> b(step, frame);
  constexpr bool multiplies = op == Op::sum_log1p_unit;
  const Vector neutral = all(multiplies ? 1 : 0);
  const std::size_t last = frame.length - lanes;
  const Vector counts = hn::LoadU(tag, frame.last_lanes);
  // Four running totals hide the latency of the arithmetic.
  Vector s0 = neutral;
  Vector s1 = neutral;
  Vector s2 = neutral;
  Vector s3 = accumulate<op>(neutral, hn::And(a[last], counts), hn::And(b[last], counts));
  std::size_t i = 0;
  for (; i + 4 * lanes <= last; i += 4 * lanes) {
    s0 = accumulate<op>(s0, a[i], b[i]);
    s1 = accumulate<op>(s1, a[i + lanes], b[i + lanes]);
    s2 = accumulate<op>(s2, a[i + 2 * lanes], b[i + 2 * lanes]);
    s3 = accumulate<op>(s3, a[i + 3 * lanes], b[i + 3 * lanes]);
  }
  if (i < last) s0 = accumulate<op>(s0, a[i], b[i]);
  if (i + lanes < last) s1 = accumulate<op>(s1, a[i + lanes], b[i + lanes]);
  if (i + 2 * lanes < last) s2 = accumulate<op>(s2, a[i + 2 * lanes], b[i + 2 * lanes]);

  const Vector product = hn::Mul(hn::Mul(s0, s1), hn::Mul(s2, s3));
  return multiplies ? nan_from(product, hn::Log(tag, product))
                    : hn::Add(hn::Add(s0, s1), hn::Add(s2, s3));
}

// Plain products cost half as much as chains and differ only by giving a NaN, so they go first.
template <Op op, unsigned by_row>
void reduce(const Step& step, const Frame& frame) {
  constexpr Op plain = op == Op::sum_chain ? Op::sum_product : op;
  const Vector first_try = total_of_tile<plain, by_row>(step, frame);
  const bool stands = plain == op || hn::AllFalse(tag, hn::IsNaN(first_try));
  const Vector tile = stands ? first_try : total_of_tile<op, by_row>(step, frame);
  double* out = frame.bases[Base::work] + step.out.offset;
  hn::Store(hn::Add(hn::Load(tag, out), tile), tag, out);
}

template <Op op, unsigned... patterns>
Kernel map_for(unsigned by_row, std::integer_sequence<unsigned, patterns...> /*all patterns*/) {
  return std::array<Kernel, sizeof...(patterns)>{&map<op, patterns>...}.at(by_row);
}

template <std::size_t next = 0>
Kernel find_map(Op op, unsigned by_row) {
  if constexpr (next == vector_ops.size()) {
    return &map_lane_by_lane;
  } else {
    constexpr Op candidate = vector_ops[next];
    if (op != candidate) return find_map<next + 1>(op, by_row);
    constexpr auto operands = static_cast<unsigned>(graph::arity(candidate));
    return map_for<candidate>(by_row, std::make_integer_sequence<unsigned, 1U << operands>());
  }
}

Kernel find(Op op, unsigned by_row) {
  switch (op) {
    case Op::sum: return by_row == 0 ? &reduce<Op::sum, 0> : &reduce<Op::sum, 1>;
    case Op::sum_chain: return &reduce<Op::sum_chain, 3>;
    case Op::sum_product: return &reduce<Op::sum_product, 3>;
    case Op::sum_log1p_unit: return &reduce<Op::sum_log1p_unit, 1>;
    default: return find_map(op, by_row);
  }
}

void clear(double* vector) { hn::Store(hn::Zero(tag), tag, vector); }

void fold(double* vector, std::size_t width) {
  const hn::RebindToSigned<Tag> whole;
  Vector total = hn::Load(tag, vector);
  for (std::size_t apart = lanes / 2; apart >= width; apart /= 2) {
    const auto partner =
        hn::Xor(hn::Iota(whole, 0), hn::Set(whole, static_cast<std::int64_t>(apart)));
    total = hn::Add(total, hn::TableLookupLanes(total, hn::IndicesFromVec(tag, partner)));
  }
  hn::Store(total, tag, vector);
}

[[maybe_unused]] InstructionSet describe(std::string_view name) {
  static_assert(lanes <= most_lanes);
  return {name, lanes, &find, &clear, &fold};
}

}  // namespace
}  // namespace inlier::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inlier::simd {

std::span<const InstructionSet> instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
    const std::int64_t supported = hwy::SupportedTargets();
    const auto offer = [&](std::int64_t target, std::string_view name,
                           InstructionSet (*describe)(std::string_view)) {
      if (describe != nullptr && (supported & target) != 0) found.push_back(describe(name));
    };
    offer(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(describe));
    offer(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(describe));
    offer(HWY_NEON, "neon", HWY_CHOOSE_NEON(describe));
    found.push_back(HWY_STATIC_DISPATCH(describe)("baseline"));
    return found;
  }();
  return sets;
}

const InstructionSet& chosen_instruction_set() {
  const std::span<const InstructionSet> sets = instruction_sets();
  const char* wanted = std::getenv("INLIER_SIMD");
  if (wanted == nullptr || *wanted == '\0') return sets.front();
  std::vector<std::string_view> names;
  for (const InstructionSet& set : sets) {
    if (names.emplace_back(set.name) == wanted) return set;
  }
  throw Error(
      fmt::format("INLIER_SIMD is '{}', but this machine has {}", wanted, fmt::join(names, ", ")));
}

}  // namespace inlier::simd
#endif
