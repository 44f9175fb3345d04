#include "sample/climb.hpp"

#include "sample/weights.hpp"

#include <lbfgs.h>

#include <exception>

namespace inlier::sampling {
namespace {

/// Minus the log density, in units of the first step, as the C library calls for it.
struct Objective {
  Probe& probe;
  const Whitening& whitening;
  double first_step;
  double tolerance;
  Vector best = whitening.centre;
  double highest = -infinity;
  Vector z;
  Vector gradient;
  std::exception_ptr failure;  ///< An exception must not pass through C.

  double evaluate(const double* position, double* slope) {
    if (failure) return infinity;
    try {
      z = first_step * Vector::Map(position, best.size());
      const double log_density = probe(whitening, z, gradient);
      if (log_density > highest) {
        highest = log_density;
        best = probe.position();
      }
      Vector::Map(slope, best.size()) = -first_step * gradient;
      return -log_density;
    } catch (...) {
      failure = std::current_exception();
      return infinity;
    }
  }
};

}  // namespace

double climb(Probe& probe, Whitening& whitening, double first_step, int iterations,
             double tolerance) {
  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.m = 8;
  settings.epsilon = 0;  // Its own test is relative to the position, which means nothing here.
  settings.max_iterations = iterations;
  settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;  // This one backs away from infinity.

  const auto evaluate = [](void* objective, const double* position, double* slope, int, double) {
    return static_cast<Objective*>(objective)->evaluate(position, slope);
  };
  const auto should_stop = [](void* held, const double*, const double*, double, double,
                              double slope, double, int, int, int) {
    const auto& objective = *static_cast<Objective*>(held);
    return slope > objective.tolerance * objective.first_step ? 0 : 1;
  };
  const auto size = static_cast<int>(whitening.centre.size());
  const std::unique_ptr<double, void (*)(double*)> start(lbfgs_malloc(size), lbfgs_free);
  if (!start) throw std::bad_alloc();
  Vector::Map(start.get(), size).setZero();
  Objective objective{probe, whitening, first_step, tolerance};
  // Its status is of no use: when a line search stalls, at a kink or a wall, the best point stands.
  lbfgs(size, start.get(), nullptr, evaluate, should_stop, &objective, &settings);
  if (objective.failure) std::rethrow_exception(objective.failure);
  whitening.centre = objective.best;
  return objective.highest;
}

}  // namespace inlier::sampling
