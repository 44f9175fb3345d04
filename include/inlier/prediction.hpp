#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inlier/options.hpp"
#include "inlier/table.hpp"

namespace inlier {

struct PredictOptions {
  std::string term;  ///< A named expression or Gaussian process, in place of the whole curve.
  /// Its left side, or its table's name. If empty, the first; but in a fit of several tables, the
  /// first whose inputs are given.
  std::string observation;
  std::optional<double> interval;  ///< The probability within a band; the fit's if unset.
  int draws = 0;                   ///< Whole curves to draw from the posterior.
  std::uint64_t seed = 1;
  int threads = 0;
  std::function<void(const Progress&)> progress;
  const std::atomic<bool>* interrupt = nullptr;
};

/// Each list has a value for each row of `inputs`, or NaN where a cell that it needs is missing.
/// Bands leave equal probability on either side.
struct Prediction {
  Table inputs;
  std::vector<double> mean;
  std::vector<double> sd;
  std::vector<double> low;  ///< With `high`, the curve's band.
  std::vector<double> high;
  std::vector<double> new_low;  ///< The band of a new point that is no outlier. NaN for a term.
  std::vector<double> new_high;
  std::vector<std::vector<double>> draws;  ///< Each is one curve.
  std::vector<std::string> notes;
  std::string observation;  ///< The one that was predicted, in a fit of several tables.

  void write_csv(std::ostream& out) const;
};

/// Every combination of a row of `rows`, if it has any, with a value on each axis. An axis is
/// written "x=LOW:HIGH:COUNT" or, for one number or label, "band=g". The last varies fastest.
Table grid(std::span<const std::string> axes, const Table& rows = {});

}  // namespace inlier
