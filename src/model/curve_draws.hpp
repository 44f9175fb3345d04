// The posterior of a curve, or of a part of one, given each draw of the parameters.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "model/draw_batches.hpp"
#include "model/sweeper.hpp"

namespace inlier::model {

/// Given a draw, the curve is normal at each row. Both lists are indexed [row * draws + draw]. For
/// very many rows of a process, each entry has the moments of an equal run of draws.
struct CurveMoments {
  std::size_t draws = 0;
  std::vector<double> means;
  std::vector<double> variances;  ///< Empty without a Gaussian process.

  /// Over the whole posterior: the variance of the means plus the mean of the variances.
  [[nodiscard]] std::pair<double, double> mean_and_sd(std::size_t row) const;
};

/// What is known of a model after its fit.
struct Fitted {
  DrawColumns draws;
  /// By observation. Rows' states are not kept, so sweeps draw them again, starting from these.
  std::span<const RowEstimates> rows;
};

class CurveDraws {
 public:
  /// Fails unless all of the term's processes belong to one observation. If `exact_draws` is set,
  /// it takes just that many draws, one at a time, as `joint` and `of_rows` need.
  CurveDraws(const Problem& problem, Term term, const Fitted& fitted, const Workers& workers,
             std::optional<std::size_t> exact_draws = std::nullopt);

  [[nodiscard]] const DrawBatches& batches() const { return batches_; }

  /// Calls `visit` from any threads.
  using ChunkVisitor = std::function<void(const simd::Rows&, const CurveMoments&)>;
  void for_each_chunk(const simd::Rows& rows, const ChunkVisitor& visit) const;

  /// One whole curve for each draw, at [row * draws + draw]. A process needs a standard normal
  /// number for each, at [draw * rows + row], and follows the data only if `conditioned`.
  [[nodiscard]] std::vector<double> joint(const simd::Rows& rows, std::span<double> normals,
                                          bool conditioned) const;

  /// For an observation's whole curve with a process: one number of each fitted row given the
  /// others, at [row * draws + draw], with the rows as in `order`.
  [[nodiscard]] std::vector<double> of_rows(double Sweeper::Visit::* number) const;
  [[nodiscard]] simd::Rows order() const { return process_->order(); }

 private:
  using Step = std::function<void(std::size_t batch, ProcessTerm::Solver&)>;
  using DrawVisitor = std::function<void(std::size_t draw, const Sweeper::Visit&)>;

  /// Each of the tasks takes a run of batches in order, with the solver's states drawn for each.
  void for_each_batch(std::size_t tasks, const SweepPlan* sweeps, const Step& step,
                      const DrawVisitor& visitor = {}) const;
  [[nodiscard]] CurveMoments with_process(const simd::Rows& rows) const;

  const Problem& problem_;
  Term term_;
  const Workers& workers_;
  const Observation* holder_;  ///< Of the processes; null without any.
  DrawBatches batches_;
  graph::Program value_;
  std::unique_ptr<ProcessTerm> process_;
  std::unique_ptr<SweepPlan> sweeps_;  ///< Null unless the holder is swept.
};

}  // namespace inlier::model
