// A walk along the rows that may change each one's noise, with the process integrated out.
#pragma once

#include <cstddef>
#include <span>

namespace inlier::gp {

/// A row says that the process is `residual`, with a normal error. If its variance is infinite, it
/// says nothing.
struct RowNoise {
  double residual = 0;
  double variance = 0;
};

/// The process at a row, given all the other rows.
struct Cavity {
  double mean = 0;
  double variance = 0;
};

/// A pass takes the rows in order: for each, `cavity` and then `settle`.
class Sweep {
 public:
  Sweep() = default;
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  virtual ~Sweep() = default;

  virtual void begin_pass() = 0;
  virtual Cavity cavity(std::size_t row) = 0;
  virtual void settle(std::size_t row, RowNoise noise) = 0;

  /// These two come before the `cavity` of `first`, for a run of rows within one tile. The density
  /// is that of the run with this noise, given the other rows, times a constant of the run.
  virtual double log_density(std::size_t first, std::span<const RowNoise> run) = 0;
  virtual void replace(std::size_t first, std::span<const RowNoise> run) = 0;
};

}  // namespace inlier::gp
