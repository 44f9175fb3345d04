// What kind of values an observation holds: measurements, counts, 0 and 1, or one value many times.
#pragma once

#include "rough/rough_fit.hpp"

namespace inlier::defaults {

enum class Family : std::uint8_t { normal, count, binary };

/// A smallest or largest value that repeats, as when all below a threshold are written as 0.
struct TiedValue {
  double value = 0;
  double threshold = 0;  ///< Between `value` and the next distinct one.
  std::size_t count = 0;
};

std::optional<TiedValue> find_tied_value(const rough::Array& observed);

/// The family under which the rows are likeliest. `fit` is under normal noise.
Family choose_family(const rough::RoughFit& fit, std::size_t part, const Workers& workers);

}  // namespace inlier::defaults
