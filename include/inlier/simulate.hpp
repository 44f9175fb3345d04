#pragma once

#include <atomic>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "inlier/fit.hpp"

namespace inlier {

struct SimulateOptions {
  /// By a parameter's name, an element's as in "offset[HARPS]", or a whole vector's. The others are
  /// drawn from their priors.
  std::map<std::string, double> values;
  std::uint64_t seed = 1;
  Defaults defaults;  ///< For a model whose noise is left out.
  int threads = 0;
  const std::atomic<bool>* interrupt = nullptr;
};

struct Simulation {
  /// The inputs, then each left side with its `truth`, the curve without noise, and `outlier`.
  /// Where a table has several left sides, those two are named as in "y.truth".
  Table table;
  std::vector<std::pair<std::string, double>> parameters;  ///< With the named expressions.

  /// `member` chooses among several tables. It may be empty if only one has a left side.
  void write_csv(std::ostream& out, const std::string& member = "") const;
  void write_json(std::ostream& out) const;
};

/// New data at the selected rows of `inputs`. A left side need not be among its columns.
Simulation simulate(const Model& model, const Table& inputs, const SimulateOptions& options = {});
/// From one draw of a fit's posterior; by default at the fitted rows.
Simulation simulate(const Fit& fit, const Table& inputs = {}, const SimulateOptions& options = {});

/// As `grid`, but axes such as "rv.t=0:100:50" and "lc.t=0:9:900" make or extend separate tables.
Table grids(std::span<const std::string> axes, const Table& rows = {});

}  // namespace inlier
