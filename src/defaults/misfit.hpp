// Tells a curve that is slightly wrong, and errors that rows share, from outliers.
#pragma once

#include "rough/rough_fit.hpp"

namespace inlier::defaults {

struct Misfit {
  /// The residuals vary smoothly along the input. Otherwise only replicates share an offset.
  bool is_serial = false;
  std::size_t column = 0;         ///< Of that input, in the table.
  bool is_within_groups = false;  ///< Each group of the curve's vectors is a series of its own.
  /// A variance function would take up the misfit, and give the curve of the faint rows alone.
  bool needs_least_squares = false;
  /// The rows that disagree with their neighbours and replicates, in ascending order.
  std::vector<std::uint32_t> isolated_rows;
  /// A condition that holds between those rows; empty if there is none.
  std::string trusted_condition;
};

/// Returns `std::nullopt` if the residuals of this part are more likely independent.
/// `may_list_rows` is false if a column hides the built-in `row`.
std::optional<Misfit> find_misfit(const rough::RoughFit& fit, std::size_t part, bool may_list_rows,
                                  const Workers& workers);

/// The power of the likelihood that gives the parameters their sandwich errors: at most 1.
double compute_likelihood_weight(const Misfit& misfit, const rough::RoughFit& fit, std::size_t part,
                                 const Workers& workers);

}  // namespace inlier::defaults
