// Downhill from one start: Levenberg-Marquardt in the nonlinear parameters, with the linear ones
// solved for at every step (Golub and Pereyra 1973, in Kaufman's form).
#pragma once

#include "rough/sample.hpp"
#include "rough/triangle.hpp"

namespace inlier::rough {

struct Solution {
  Vector position;
  Array residuals;
  Array weights;               ///< They multiply the residuals: 1/sd, or less for an outlier.
  std::vector<double> scales;  ///< By segment.
  double squares = infinity;   ///< Of the weighted residuals and the priors.
  double breaches = 0;
  double cost = infinity;  ///< About minus the logarithm of its posterior mass.
  int starts = 1;
  Vector sds;  ///< Of the slots, once it is settled.
  /// The logarithm of Jeffreys's prior for the logarithms of the nonlinear slots, once it is
  /// settled.
  double log_response = 0;

  [[nodiscard]] bool found() const { return std::isfinite(squares); }
};

/// For one thread.
class Descent {
 public:
  Descent(const Sample& sample, const Workers& workers)
      : sample_(sample), slopes_(sample, workers) {}

  /// The best linear parameters for the others, under these weights.
  Solution project(Vector position, const Array& weights);
  /// Keeps the weights, and any `held` slot. It stops when less than `tolerance` could be gained,
  /// in variances of the residuals.
  void least_squares(Solution& solution, int steps, double tolerance,
                     std::optional<Index> held = {});
  /// Also finds the scales and the outliers, and sets the cost.
  void settle(Solution& solution, int steps, double tolerance);
  /// A quick stand-in for the cost, to choose among starts.
  [[nodiscard]] double score(const Solution& solution) const;

  /// Of the weighted slopes, at the solution.
  Triangle triangle(const Solution& solution, std::optional<Index> held = {});
  Slopes& slopes() { return slopes_; }

 private:
  /// The first `count` slopes and the residuals, weighted, above a row for each slot's prior.
  void stack(const Vector& position, const Array& weights, Index count);
  bool step(Solution& solution, double tolerance, std::optional<Index> held);
  /// `triangle` is that of `solution`, and was the last to be computed.
  [[nodiscard]] double compute_log_response(const Solution& solution,
                                            const Triangle& triangle) const;
  /// Whether the step gains less in likelihood than it loses in Jeffreys's prior.
  bool enters_plateau(const Solution& solution, double log_response, const Solution& trial,
                      std::optional<Index> held);
  void reweigh(Solution& solution) const;
  [[nodiscard]] double rough_scale(const Solution& solution, const Sample::Segment& segment) const;

  const Sample& sample_;
  Slopes slopes_;
  Matrix columns_;
  double damping_ = 0;
};

}  // namespace inlier::rough
