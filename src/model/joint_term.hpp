// A part of the log-likelihood that is no sum over rows: a Gaussian process, or a user's function.
#pragma once

#include <memory>
#include <vector>

#include "graph/gradient.hpp"
#include "model/extended_data.hpp"
#include "support/workers.hpp"

namespace inlier::model {

/// It is computed outside the graph, from numbers that the graph gives. Its derivatives by those
/// numbers, the adjoints, go back into the graph for the rest of the chain rule.
class JointTerm {
 public:
  /// For one thread at a time.
  class Evaluator {
   public:
    Evaluator() = default;
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;
    virtual ~Evaluator() = default;

    /// Adds each parameter set's log-likelihood to `totals`. `adjoints` is null, or else the width
    /// is 1 and it is aligned like a `simd::Buffer`. A set of NaNs only fills a lane.
    virtual void evaluate(const double* positions, double* totals, double* adjoints) = 0;
    /// Without adjoints, totals may be incomplete until this is called, and must stay in place.
    virtual void complete() {}
    /// After adjoints were asked for, adds any of its gradient that does not go through them.
    virtual void add_gradient(double* /*gradient*/) {}
  };

  struct Pullback {
    std::vector<graph::Addend> addends;  ///< Their gradient is the term's.
    std::size_t adjoints = 0;
    std::vector<Expr> states;  ///< Element leaves in the addends that are held fixed.
  };

  JointTerm() = default;
  JointTerm(const JointTerm&) = delete;
  JointTerm& operator=(const JointTerm&) = delete;
  virtual ~JointTerm() = default;

  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator(const Workers& workers) const = 0;
  /// The addends read the adjoints from coordinate `first` on.
  virtual Pullback pullback(ExtendedData& extended, std::size_t first) const = 0;
  /// A rough cost of the value for one parameter set.
  [[nodiscard]] virtual double nanoseconds() const = 0;
};

using JointTerms = std::vector<std::unique_ptr<JointTerm>>;

/// The most parameter sets that all of a problem's joint terms can take side by side: 1, or the
/// lanes.
std::size_t joint_width(const Problem& problem);

/// `rewrite` puts the model's expressions in the coordinates of the positions.
JointTerms joint_terms(const Problem& problem, ExtendedData& extended, std::size_t width,
                       const Rewrite& rewrite);

}  // namespace inlier::model
