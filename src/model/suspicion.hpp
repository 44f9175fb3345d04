// Guesses at the outliers beside a Gaussian process, from which sweeps start.
#pragma once

#include "inlier/summary.hpp"
#include "model/process_term.hpp"

namespace inlier::model {

struct Guess {
  /// The results of a fit, by observation. Without them, rows far from their neighbours are
  /// suspect.
  std::span<const RowEstimates> fitted;
  std::size_t hidden = 0;  ///< So are this many from each step on.
};

/// For the rows in the order of the sweep.
struct Suspicion {
  Suspicion() = default;
  Suspicion(const ProcessTerm& term, const Guess& guess);

  std::vector<double> chances;
  std::vector<double> deviations;  ///< From the curve.
  /// The first row, and those at which the data step up or down and stay there.
  std::vector<std::uint32_t> steps;
};

}  // namespace inlier::model
