// Bands around a curve and around a new point, over the whole posterior.
#pragma once

#include "model/curve_draws.hpp"

namespace inlier::analysis {

struct Band {
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();
};

/// Each leaves (1 − interval)/2 on either side. Its calls may come from any threads.
class Bands {
 public:
  /// `observation` is null if no new point is wanted.
  Bands(const model::Problem& problem, const model::Observation* observation,
        const model::DrawBatches& batches, double interval, const Workers& workers);

  [[nodiscard]] Band of_curve(const model::CurveMoments& moments, std::size_t row) const;
  /// For a point that is no outlier.
  [[nodiscard]] std::vector<Band> of_new_points(const simd::Rows& rows,
                                                const model::CurveMoments& moments) const;

 private:
  [[nodiscard]] Band of_sample(std::span<double> values) const;
  [[nodiscard]] Band of_normals(const model::CurveMoments& moments, std::size_t row,
                                std::span<const double> noises) const;
  [[nodiscard]] std::vector<double> count_quantiles(const simd::Rows& rows,
                                                    const model::CurveMoments& moments,
                                                    double probability) const;

  const model::DrawBatches& batches_;

  const Workers& workers_;
  double tail_;
  model::ExtendedData extended_;
  bool counts_ = false;
  bool is_variance_ = false;
  mutable std::vector<double> trials_;  ///< By table row, so that threads never share one.
  /// By row and draw: beside a process, the noise's variance if it is normal and else a draw of it;
  /// the chance of a count up to the trial; or else a new point itself.
  graph::Program noise_;
  std::vector<double> normals_;  ///< Evenly spread, several for each draw.
};

}  // namespace inlier::analysis
