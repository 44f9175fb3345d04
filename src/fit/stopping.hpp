// How long to sample.
#pragma once

#include <cstdint>
#include <optional>

#include "analysis/verdict.hpp"
#include "inlier/options.hpp"
#include "model/problem.hpp"

namespace inlier::fitting {

/// Fails if the draws would not fit in memory.
void check_storable(std::size_t chains, std::size_t draws, std::size_t reported_numbers);

class Stopping {
 public:
  /// Fails if the draws asked for would not fit in memory.
  Stopping(const model::Problem& problem, std::size_t reported_numbers, const Options& options);

  /// Unset if the number of draws is fixed.
  [[nodiscard]] std::optional<double> ess_target() const { return ess_target_; }
  [[nodiscard]] std::uint64_t most_evaluations() const { return most_evaluations_; }

  /// These count draws per chain.
  [[nodiscard]] std::size_t first_draws() const { return first_draws_; }
  /// How many to have before looking again; `draws` itself if that is the end.
  [[nodiscard]] std::size_t next_draws(std::size_t draws,
                                       const analysis::Convergence& reached) const;

 private:
  std::optional<double> ess_target_;
  std::uint64_t most_evaluations_ = 0;
  std::size_t first_draws_ = 0;
  std::size_t most_draws_ = 0;
};

}  // namespace inlier::fitting
