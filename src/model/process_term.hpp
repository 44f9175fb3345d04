// The likelihood of an observation with a Gaussian process, which is integrated out.
#pragma once

#include "gp/sweep.hpp"
#include "model/joint_term.hpp"
#include "model/row_states.hpp"

namespace inlier::model {

/// Where rows lie for a process: in which of its independent curves, and how far along.
struct Stations {
  std::vector<double> groups;  ///< Empty if there is one curve.
  std::vector<double> inputs;

  /// Adds these rows, along the observation's first input.
  void add(const Problem& problem, const Observation& observation, const simd::Rows& rows);
  /// Group after group.
  [[nodiscard]] std::vector<std::uint32_t> ascending_order() const;
  /// From station `a` to the next, `b`. It is infinite from one group to another.
  [[nodiscard]] double gap(std::size_t a, std::size_t b) const {
    return groups.empty() || groups[a] == groups[b] ? inputs[b] - inputs[a] : HUGE_VAL;
  }
};

/// The fitted rows as a sweep takes them: along the first input, unless a parameter moves that.
std::vector<std::uint32_t> sweep_order(const Problem& problem, const Observation& observation);

class ProcessTerm : public JointTerm {
 public:
  /// Its likelihood is joint with `states`.
  class Solver : public Evaluator {
   public:
    explicit Solver(const ProcessTerm& term) : states(term.swept_ ? term.order_.size() : 0) {}

    /// For a width of 1. The position must outlive the sweep, which the next call ends.
    virtual gp::Sweep& sweep(const double* position) = 0;

    RowStates states;
  };

  /// The sum of some of the observation's processes, at any rows.
  struct Targets {
    enum class Kind : std::uint8_t { moments, draw, prior_draw };
    simd::Rows rows;
    std::span<const gp::Process> processes;
    Kind kind = Kind::moments;
  };

  /// For any threads.
  class Predictor {
   public:
    Predictor() = default;
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;
    virtual ~Predictor() = default;

    /// Given the positions and the solver's states, fills in the targets' means and variances. For
    /// a draw, it turns standard normal `values` into one joint curve instead.
    virtual void predict(Solver& solver, const double* positions, std::span<double> values,
                         std::span<double> variances) const = 0;
  };

  /// With the solver that suits it. The width is 1 or `ProcessPlan::widest`.
  static std::unique_ptr<ProcessTerm> of(const Problem& problem, const Observation& observation,
                                         ExtendedData& extended, std::size_t width,
                                         const Rewrite& rewrite = std::identity());

  [[nodiscard]] virtual std::unique_ptr<Solver> solver(const Workers& workers) const = 0;
  [[nodiscard]] std::unique_ptr<Evaluator> evaluator(const Workers& workers) const override {
    return solver(workers);
  }
  /// For a term in the parameters as written.
  [[nodiscard]] virtual std::unique_ptr<Predictor> predictor(const Targets& targets,
                                                             const Workers& workers) const = 0;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Observation& observation() const { return observation_; }
  /// As `sweep_order`.
  [[nodiscard]] simd::Rows order() const { return {order_.size(), 0, order_.data()}; }

 protected:
  ProcessTerm(const Problem& problem, const Observation& observation);

  [[nodiscard]] bool swept() const { return swept_; }

 private:
  const Problem& problem_;
  const Observation& observation_;
  bool swept_;
  std::vector<std::uint32_t> order_;
};

}  // namespace inlier::model
