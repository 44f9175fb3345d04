// Starts for a mixture, or for bounded noise. Far from the good points its likelihood is flat, so
// an optimiser has nothing to follow; a curve drawn through a few random rows often lies along them
// already.
#pragma once

#include <span>
#include <vector>

#include "model/problem.hpp"
#include "model/row_probe.hpp"
#include "support/random.hpp"

namespace inlier::fitting {

class SubsetFit {
 public:
  explicit SubsetFit(const model::Problem& problem);

  [[nodiscard]] bool applies() const { return !curves_.empty(); }
  /// Moves the parameters of one curve, by Newton's method, so that it meets as many random rows as
  /// it has parameters. A vector moves as one. On failure they may be left NaN.
  void apply(std::span<double> parameters, sampling::Random& random);

 private:
  struct Curve {
    graph::Expr residual;
    graph::Expr play;  ///< The width of bounded noise, anywhere within which a row is met; else 0.
    simd::Rows rows;
    std::vector<model::Block> blocks;
    model::RowProbe probe;  ///< Of both.
  };

  std::vector<Curve> curves_;
};

}  // namespace inlier::fitting
