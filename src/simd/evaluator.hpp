// Runs a bound program. Several evaluators, each on its own thread, may share one.
#pragma once

#include <span>
#include <vector>

#include "simd/bound_program.hpp"
#include "support/workers.hpp"

namespace inlier::simd {

class Evaluator {
 public:
  Evaluator(const BoundProgram& program, const Workers& workers);

  /// Coordinate i of parameter set k is at [i * width + k] in both arrays. `gradient` may be null
  /// only if the program has none.
  void run(const double* positions, double* gradient = nullptr);

  /// One number per parameter set.
  [[nodiscard]] std::span<const double> value(std::size_t output) const {
    return {&workspace_[program_->values[output]], program_->width};
  }

  /// A per-row output, summed over the runs since it was last taken: row r of set k is at
  /// [r * width + k].
  void take_rows(std::size_t output, std::vector<double>& out);
  /// The same numbers where they lie, for an output that is the only one of its plate.
  [[nodiscard]] double* rows_in_place(std::size_t output) {
    return results_[program_->rows[output].plate].data();
  }

  /// For a streamed program, whose width is 1, these three make up a run. Each feed points at the
  /// tile's first row, and `rows_of_tile` holds until the next tile.
  void begin(const double* positions, double* gradient);
  void run_tile(std::size_t tile, std::span<const double* const> feeds, const double* positions,
                double* gradient);
  void end(double* gradient);
  [[nodiscard]] const double* rows_of_tile(std::size_t output) const {
    return &results_.front()[program_->rows[output].offset];
  }

 private:
  template <std::size_t width>
  void start(const double* positions, double* gradient);
  template <std::size_t width>
  void finish(double* gradient);
  template <std::size_t width>
  void run_at_width(const double* positions, double* gradient);
  template <std::size_t width>
  void work_on(const BoundPlate& plate, std::size_t tile, const Frame& frame,
               const double* positions, double* targets);
  template <std::size_t width>
  void run_block(std::size_t plate, std::size_t block, double* workspace, const double* positions,
                 double* targets);
  template <std::size_t width>
  void run_blocks(std::size_t plate, const double* positions, double* gradient);

  const BoundProgram* program_;
  const Workers* workers_;
  Buffer workspace_;
  std::vector<Buffer> results_;  ///< By plate.
  std::vector<double> block_sums_;
  std::vector<double> slots_;
};

}  // namespace inlier::simd
