// Presents a problem to nested and importance sampling.
#pragma once

#include "fit/prior_draws.hpp"
#include "model/joint_term.hpp"
#include "simd/evaluator.hpp"
#include "support/spares.hpp"

namespace inlier::fitting {

/// It needs no gradient, so it works in two steps: the parameters as written, then the likelihood
/// of those. A vector's transform is then computed once for each element, not once for each row.
class ModelIntegrand : public sampling::Integrand {
 public:
  ModelIntegrand(const model::Problem& problem, model::Coordinates& coordinates,
                 const PriorDraws& prior, const Workers& workers);

  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] sampling::Points draw_prior(Eigen::Index count,
                                            sampling::Random& random) const override {
    return prior_.draw(count, random);
  }
  void evaluate(sampling::Batch& batch, Eigen::Index first, Eigen::Index count) const override;

 private:
  struct Tools {
    simd::Evaluator prior;
    simd::Evaluator likelihood;
    std::vector<std::unique_ptr<model::JointTerm::Evaluator>> terms;
    std::vector<double> positions;
    std::vector<double> elements;
    std::vector<double> totals;
  };

  const PriorDraws& prior_;
  model::JointTerms terms_;
  std::vector<model::VectorFunction::Part> parameters_;
  simd::BoundProgram prior_program_;  ///< It gives `parameters_`, and last the log prior.
  simd::BoundProgram likelihood_program_;
  Shape shape_;
  mutable Spares<Tools> spares_;
};

}  // namespace inlier::fitting
