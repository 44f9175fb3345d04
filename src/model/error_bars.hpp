// The error bars that a model implies for its rows.
#pragma once

#include "model/draw_batches.hpp"
#include "model/problem.hpp"

namespace inlier::model {

/// By table row, or empty.
struct ErrorBars {
  std::vector<double> below;
  std::vector<double> above;
  bool quoted = false;
};

/// The scale of the good noise if it holds no parameter, or its part that holds none if it is a sum
/// in quadrature. Failing that, and given draws, the central 68% of unbounded noise that has a
/// column of its own.
ErrorBars error_bars(const Problem& problem, const Observation& observation, DrawColumns draws,
                     const Workers& workers);

}  // namespace inlier::model
