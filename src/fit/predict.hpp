// Predictions from draws of a model's parameters.
#pragma once

#include "inlier/prediction.hpp"
#include "inlier/summary.hpp"
#include "model/draw_batches.hpp"
#include "model/problem.hpp"

namespace inlier::fitting {

struct Drawn {
  const language::Syntax& syntax;
  const model::Problem& problem;
  std::vector<std::span<const double>> draws;  ///< By coordinate.
  double interval = 0.9;
  std::span<const RowEstimates> rows;  ///< By observation, if they are known.
};

/// Figures need less than all of a prediction.
struct Extent {
  bool new_points = true;
  std::optional<std::size_t> draws;  ///< To take the bands from, where that is costly.
  bool from_prior = false;           ///< Only whole curves, with processes blind to the data.
};

Prediction predict_new(const Drawn& drawn, const Table& inputs, const PredictOptions& options,
                       const Extent& extent = {});
/// At fitted rows, in ascending order. It leaves `inputs` empty.
Prediction predict_rows(const Drawn& drawn, const simd::Rows& rows, const PredictOptions& options,
                        const Extent& extent = {});

}  // namespace inlier::fitting
