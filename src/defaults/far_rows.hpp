// Rows far out in an input can drag a curve to themselves and so pass as good. They are judged by
// what the bulk of the rows predicts for them.
#pragma once

#include "inlier/summary.hpp"
#include "rough/rough_fit.hpp"

namespace inlier::defaults {

struct FarRows {
  std::vector<std::uint32_t> rows;  ///< Those that the bulk rejects, in ascending order.
  std::string condition;            ///< For `known_outliers`.
  Diagnostic::Values note;          ///< For the diagnostic "far_rows".
  bool listed = true;               ///< Or else the condition is a formula.
};

/// Nothing where the rule does not apply. `curves` has one part. `may_list` if `row` is the row
/// number.
std::optional<FarRows> rejected_far_rows(const rough::Curves& curves, bool may_list,
                                         std::uint64_t seed, const Workers& workers,
                                         std::uint64_t& evaluations);

/// The rows that all of them reject.
FarRows shared_by(std::span<const FarRows> all, const Table& table);

}  // namespace inlier::defaults
