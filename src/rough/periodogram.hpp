// Starts for a period. Its peak is as narrow as one cycle in the whole span of the data, so it has
// to be stepped onto rather than stumbled on.
#pragma once

#include <functional>

#include "model/problem.hpp"
#include "support/random.hpp"
#include "support/workers.hpp"

namespace inlier::rough {

/// One parameter steps through the range of `values`, the others staying at `parameters`.
struct Sweep {
  graph::Expr argument;
  std::size_t coordinate = 0;
  std::vector<double> parameters;
  std::vector<double> values;
  simd::Rows rows;
  std::function<double(std::size_t)> signal;  ///< By place in `rows`.
  std::size_t most_peaks = 6;
  std::size_t most_rows = 5000;
};

struct Periodogram {
  std::vector<double> peaks;  ///< Values of the parameter, the strongest first.
  bool complete = true;       ///< False if the range has more cycles than could be stepped through.
};

/// Measures the power of the signal in the sine and cosine of the argument.
Periodogram periodogram(const model::Problem& problem, Sweep sweep, sampling::Random& random,
                        const Workers& workers);

}  // namespace inlier::rough
