#include "simd/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace inlier::simd {
namespace {

constexpr std::uint64_t sign = std::uint64_t{1} << 63U;

// An integer that sorts as the value does.
std::uint64_t key_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

double value_of(std::uint64_t key) {
  return std::bit_cast<double>((key & sign) != 0 ? key ^ sign : ~key);
}

}  // namespace

// Plain integers sort several times faster than pairs. So each key is the value's leading bits with
// its position in place of the last ones, and the few runs that this leaves tied are sorted again.
std::vector<std::uint32_t> ascending_order(std::span<const double> values) {
  const std::uint64_t position_bits = std::bit_ceil(values.size()) - 1;
  std::vector<std::uint64_t> keys(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    keys[i] = (key_of(values[i]) & ~position_bits) | i;
  }
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());

  std::vector<std::uint32_t> order(values.size());
  std::ranges::transform(keys, order.begin(), [&](std::uint64_t key) {
    return static_cast<std::uint32_t>(key & position_bits);
  });
  for (std::size_t begin = 0, end = 1; begin < keys.size(); begin = end++) {
    while (end < keys.size() && (keys[end] ^ keys[begin]) <= position_bits) ++end;
    if (end - begin == 1) continue;
    std::ranges::sort(std::span(order).subspan(begin, end - begin), {},
                      [&](std::uint32_t i) { return values[i]; });
  }
  return order;
}

// Highway 1.0 takes the double before x to be x − 2⁻⁵², and so missorts repeated values near 1e-15.
void sort(std::span<double> values) {
  std::vector<std::uint64_t> keys(values.size());
  std::ranges::transform(values, keys.begin(), key_of);
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  std::ranges::transform(keys, values.begin(), value_of);
}

}  // namespace inlier::simd
