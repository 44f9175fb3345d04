// Errors in the inputs of a curve. The true inputs come from a population and are integrated
// out (Kelly 2007): exactly for a normal population and a curve that is linear in them, and
// otherwise by matching the mean and variance.
#pragma once

#include "graph/substitution.hpp"
#include "model/definition.hpp"

namespace inlier::model {

/// Those that these expressions read, each after any that its population reads.
std::vector<Measurement> measurements_in(const Definition& definition,
                                         std::span<const Expr> expressions);

class TrueInputs {
 public:
  /// Adds the density of the measured values, and what they require, to the observation.
  TrueInputs(const Definition& definition, Observation& observation);

  /// The noise of a residual from the curve, before `settle`.
  [[nodiscard]] graph::DistributionPtr blurred_noise() const { return noise_; }
  /// Puts each true input at its mean given the measured values.
  Expr settle(Expr expression) { return at_means_(expression); }

 private:
  /// How the spread of the true inputs moves and widens a curve.
  struct Blur {
    Expr shift;
    Expr variance;
  };

  /// Of the true inputs and, last, of the error of y in units of its error bar.
  struct Belief {
    std::vector<Expr> means;
    std::vector<std::vector<Expr>> covariance;
  };

  [[nodiscard]] Belief with_population(std::size_t input, const graph::ScaledNormal& part) const;
  /// Gives the terms of the log density of the measured value.
  graph::Terms learn_from(std::size_t input, Belief& belief) const;
  void take_in(std::size_t input, Observation& observation);
  [[nodiscard]] Blur blur_of(Expr curve, Expr error_of_y) const;
  Expr bending_of(Expr curve);
  void blur_noise(const Definition& definition, Observation& observation);

  std::vector<Measurement> inputs_;
  std::vector<Expr> markers_;
  Belief belief_;
  graph::Substitution at_means_;
  graph::DistributionPtr noise_;
};

}  // namespace inlier::model
