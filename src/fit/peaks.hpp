// Searches a posterior with the effort and the kinds of start that its model calls for.
#pragma once

#include "fit/job.hpp"
#include "model/density.hpp"
#include "model/vector_function.hpp"
#include "sample/search.hpp"

namespace inlier::fitting {

struct Peaks {
  sampling::SearchResult found;
  bool covered_all_periods = true;
};

/// Fails, with the reason, if the density is nowhere finite.
Peaks find_peaks(Job& job, const sampling::Target& posterior, model::Coordinates& coordinates,
                 model::VectorFunction& reporter, std::uint64_t most_evaluations);

/// Climbs under a measure without the Jacobian, whose peak may lie as far off as a bound; that is
/// only approached.
sampling::Vector summit(Job& job, model::Coordinates& coordinates, model::Measure measure,
                        sampling::Whitening from, double tolerance = 1e-4);

}  // namespace inlier::fitting
