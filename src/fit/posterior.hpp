// Presents a problem to the optimiser and to NUTS.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "model/density.hpp"
#include "model/problem.hpp"
#include "model/sweep_plan.hpp"
#include "sample/accelerator.hpp"
#include "sample/target.hpp"
#include "support/workers.hpp"

namespace inlier::gpu {
class Queue;
}

namespace inlier::fitting {

/// Where noise is swept, a new density is that of the provisional states.
class Posterior : public sampling::Target {
 public:
  Posterior(const model::Problem& problem, model::Coordinates& coordinates, model::Measure measure,
            const Workers& workers, const model::Guess& guess = {});

  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] std::unique_ptr<sampling::Density> density(std::size_t width) const override;
  [[nodiscard]] sampling::Accelerator* accelerator() const override { return accelerator_.get(); }

  /// For a problem with no Gaussian process.
  void move_to(gpu::Queue& queue);

  /// Whether any swept observation has a step in its data.
  [[nodiscard]] bool has_steps() const;
  /// By observation, the averages over these densities' kept sweeps; empty for one with none.
  [[nodiscard]] std::vector<RowEstimates> swept_rows(
      std::span<const std::unique_ptr<sampling::Density>> densities) const;

 private:
  class JointDensity;
  const simd::BoundProgram& bound_at(std::size_t width) const;

  const model::Problem& problem_;
  const Workers& workers_;
  model::ExtendedData extended_;
  model::JointTerms terms_;
  std::deque<model::SweepPlan> sweeps_;
  /// The program's positions are the coordinates and then each term's adjoints. These are where
  /// each term's begin, and where the last end.
  std::vector<std::size_t> adjoints_;
  graph::Program program_;
  Shape shape_;
  std::unique_ptr<sampling::Accelerator> accelerator_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, simd::BoundProgram> bound_;  ///< By width.
};

}  // namespace inlier::fitting
