// What a rough fit of the curves tells the sampler: where to start, and in which coordinates.
#pragma once

#include <memory>

#include "model/coordinates.hpp"
#include "model/problem.hpp"
#include "support/workers.hpp"

namespace inlier::fitting {

struct Guide {
  /// Null unless some parameter of a curve is flat, or all are merely bounded, or there is a shape
  /// or an angle. Otherwise the priors are a better source of starts.
  static std::unique_ptr<const Guide> of(const model::Problem& problem, std::uint64_t seed,
                                         const Workers& workers);

  struct Start {
    std::vector<double> parameters;  ///< NaN for those that no curve reads.
    /// By slot, the parameters a short way either side along one axis of their uncertainty, and how
    /// many standard deviations that is.
    struct Axis {
      std::size_t coordinate = 0;
      std::array<std::vector<double>, 2> ends;
      double reach = 0;
    };
    std::vector<Axis> axes;
  };

  std::vector<Start> starts;  ///< The best first.
  model::Straightening straightening;
  bool leads = false;  ///< It has searched all that the curves could do.
  std::uint64_t evaluations = 0;
};

}  // namespace inlier::fitting
