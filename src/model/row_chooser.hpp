// The states that one row may take, and their weights given what the other rows say.
#pragma once

#include "model/row_probe.hpp"
#include "model/sweep_plan.hpp"

namespace inlier::model {

/// A part's latent is weighed by its prior over its proposal, so the weight of a proposed state is
/// an unbiased estimate of the part's. Choosing among the present state and proposals for the other
/// parts is then an exact Gibbs step (Carlin and Chib 1995).
class RowChooser {
 public:
  struct Choice {
    std::size_t part = 0;  ///< Counting from 0.
    double hidden = 0;     ///< λ, or for `Law::other` the latent less the part's mean.
    gp::RowNoise noise;
    double log_weight = 0;  ///< Without the density of the row.
  };

  RowChooser(const SweepPlan& plan, RowStates& states, const Workers& workers);

  void start(const double* position);
  /// The calls that take a row need it within the tile of the last row sought.
  void seek(std::size_t row) {
    if (row % simd::longest_tile == 0) stream_.load(row / simd::longest_tile);
  }
  [[nodiscard]] double of(std::size_t row, SweepPlan::OfRow what) const {
    return stream_.loaded(what, row);
  }
  [[nodiscard]] double of(std::size_t row, std::size_t part, SweepPlan::OfPart what) const {
    return stream_.loaded(SweepPlan::of_row + part * SweepPlan::of_part + what, row);
  }

  [[nodiscard]] bool is_in(std::size_t row, std::size_t part) const {
    return states_.part[row] == static_cast<double>(part + 1);
  }
  /// Proposals aim at noise near the row's residual less `aim`.
  Choice proposed(std::size_t row, std::size_t part, gp::Cavity aim, sampling::Random& random);
  /// For a row that is in this part.
  Choice present(std::size_t row, std::size_t part, gp::Cavity aim);
  [[nodiscard]] Choice provisional(std::size_t row) const;
  void take(std::size_t row, const Choice& choice);

 private:
  [[nodiscard]] gp::Glimpse glimpse(std::size_t row, std::size_t part, gp::Cavity aim) const;
  [[nodiscard]] gp::ScaleMixture mixture(std::size_t row, std::size_t part) const;
  [[nodiscard]] double centre(std::size_t row, std::size_t part) const;
  Choice weighed(std::size_t row, std::size_t part, gp::Glimpse seen, double hidden);

  const SweepPlan& plan_;
  RowStates& states_;
  simd::RowStream stream_;
  std::vector<double> position_;  ///< And then a value of the noise.
  RowProbe probe_;
};

}  // namespace inlier::model
