// Decides whether an evidence can be trusted, and says why in plain words.
#pragma once

#include <optional>

#include "inlier/summary.hpp"

namespace inlier::analysis {

struct EvidenceFindings {
  Evidence evidence;
  std::size_t parameters = 0;
  double target_error = 0;
  double memory = 0;  ///< See `sampling::InsertionTest`.
  /// The largest estimate by another route: an importance sample that was not used, or Laplace's
  /// method at the best peak. Either can be well out, but seldom far too high.
  std::optional<double> least_log_z;
};

Verdict judge(const EvidenceFindings& findings);
/// For an evidence from annealed importance sampling alone.
Verdict judge_annealed(const Evidence& evidence, double target_error);

}  // namespace inlier::analysis
