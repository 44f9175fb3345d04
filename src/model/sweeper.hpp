// Draws the states of an observation's rows given the parameters, with the process integrated out.
#pragma once

#include <functional>

#include "model/row_chooser.hpp"

namespace inlier::model {

class Sweeper {
 public:
  /// One row, given the parameters and the states of all the others.
  struct Visit {
    std::size_t row = 0;  ///< In the order of the sweep.
    double outlier_probability = 0;
    double log_density = 0;  ///< Of the row given the others.
    double curve = 0;        ///< This and its variance are also given the row's own new state.
    double curve_variance = 0;
  };
  using Visitor = std::function<void(const Visit&)>;

  /// It changes the solver's states, and begins with a `restart`.
  Sweeper(const SweepPlan& plan, ProcessTerm::Solver& solver, const Workers& workers);

  /// Makes every row provisional, with those more suspect than this as outliers.
  void restart(double least_chance = 0.5);

  /// While this is on, sweeps also revise `RowStates::deviation`, and so are not quite exact.
  void learn(bool learns) { learns_ = learns; }
  /// The visitor, if any, sees the last pass.
  void sweep(const double* position, std::size_t passes, sampling::Random& random,
             const Visitor& visitor = {});

  /// A `restart`, with the guess then adjusted to suit this position.
  void fit_provisional(const double* position, sampling::Random& random);
  /// The logarithm of an unbiased estimate: the likelihood with the states summed out, over that
  /// of the states, which must be provisional. Its variance falls as 1/steps.
  double anneal(const double* position, std::size_t steps, sampling::Random& random);

 private:
  using Choice = RowChooser::Choice;

  void pass(gp::Sweep& sweep, int flips, sampling::Random& random, const auto& settle);
  void flip_run(gp::Sweep& sweep, std::size_t step, sampling::Random& random);
  [[nodiscard]] bool is_ordinary(std::size_t row, gp::Cavity cavity) const;
  /// Fills `choices_` and `weights_`.
  void weigh(std::size_t row, gp::Cavity cavity, sampling::Random& random);
  [[nodiscard]] double log_total() const { return log_largest_ + std::log(total_); }
  Choice choose(std::size_t row, gp::Cavity cavity, sampling::Random& random);

  const SweepPlan& plan_;
  ProcessTerm::Solver& solver_;
  RowChooser chooser_;
  bool learns_ = false;
  std::vector<Choice> choices_;
  std::vector<double> weights_;  ///< Relative to the largest.
  double log_largest_ = 0;
  double total_ = 0;
  std::pair<double, double> last_attention_{0, 1};  ///< A logarithm, and its exponential.
};

}  // namespace inlier::model
