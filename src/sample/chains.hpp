// Several NUTS chains with one metric. On a small problem they share the lanes of one evaluation;
// on a large one each has a thread. A chain's draws depend on the seed and its number alone.
#pragma once

#include <Eigen/SparseCore>
#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "sample/accelerator.hpp"
#include "sample/metric.hpp"
#include "sample/target.hpp"
#include "support/workers.hpp"

namespace inlier::sampling {

using Offset = Eigen::SparseVector<double>;

/// Draws of every chain, chain after chain.
struct Segment {
  std::size_t draws = 0;  ///< Per chain.
  std::vector<double> positions;
  std::vector<TransitionStatistics> statistics;
};

class Chains {
 public:
  /// Called now and then, from any thread, with the number of transitions since the last call.
  using Observer = std::function<void(std::size_t, const TransitionStatistics&)>;

  struct Settings {
    std::size_t count = 4;
    std::uint64_t seed = 0;
    Observer observer;
  };

  /// Starts the chains scattered about the centre, where the density must be finite.
  Chains(const Target& target, Whitening start, Settings settings, const Workers& workers);
  Chains(const Chains&) = delete;
  Chains& operator=(const Chains&) = delete;
  ~Chains();

  /// Runs while tuning each chain's step size, and returns the metric that their draws suggest.
  Moments::Update tune(std::size_t draws, double target_acceptance);
  void change_metric(const Moments::Update& update, bool restart_tuning);
  /// From now on each draw also tries these offsets. The metric must not change afterwards.
  void allow_jumps(const std::vector<Offset>& offsets);
  [[nodiscard]] bool jumps() const { return offsets_.count > 0; }
  /// Pools the tuned step sizes.
  void settle_step_size();
  Segment sample(std::size_t draws);

  /// Once a chain has used its share of this total, `tune` and `sample` return early.
  void limit_evaluations(std::uint64_t total) { share_ = total / settings_.count; }
  [[nodiscard]] bool exhausted() const;
  [[nodiscard]] std::uint64_t evaluations() const;
  [[nodiscard]] std::span<const std::unique_ptr<Density>> densities() const { return densities_; }

 private:
  void begin_draw(std::size_t number);
  template <typename Record>
  void run(const Leg& leg, const Record& record);
  template <int width, typename Record>
  void run_pack(std::size_t pack, const Leg& leg, const Record& record);

  Target::Shape shape_;
  Accelerator* accelerator_;
  Settings settings_;
  const Workers& workers_;
  Whitening whitening_;
  Eigen::SparseMatrix<double> offset_columns_;
  Offsets offsets_;  ///< A view of them.
  std::size_t width_;
  bool keeps_draws_ = false;
  std::vector<std::vector<double>> storage_;  ///< By chain.
  std::vector<Chain<Random>> chains_;
  std::vector<std::unique_ptr<Density>> densities_;  ///< One for each pack of `width_` chains.
  std::uint64_t share_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace inlier::sampling
