// Finds the evidence: a search for peaks, a nested run, then importance sampling.
#pragma once

#include <optional>
#include <string>

#include "fit/job.hpp"
#include "inlier/summary.hpp"
#include "model/coordinates.hpp"
#include "model/vector_function.hpp"
#include "sample/weights.hpp"

namespace inlier::fitting {

/// Why the problem can have no evidence, as the text of an error; nothing if it can.
std::optional<std::string> obstacle_to_evidence(const model::Problem& problem);

/// The coordinates to integrate in.
model::Space space_for_evidence(const model::Problem& problem);

struct EvidenceRun {
  /// Every prior is proper. Under any other obstacle the posterior holds, but not the evidence.
  explicit EvidenceRun(Job& job);

  model::Coordinates coordinates;
  model::VectorFunction reporter;
  Evidence evidence;
  DeadPoints dead_points;  ///< In the order of `reporter`.
  Verdict verdict;
  sampling::Weighted posterior;

  sampling::Vector likeliest;  ///< The point of highest likelihood that was met.
  bool covered_all_periods = true;
};

/// The reported numbers of some points, each number's values together.
std::vector<std::vector<double>> reported_columns(model::VectorFunction& reporter,
                                                  const sampling::Points& points);

}  // namespace inlier::fitting
