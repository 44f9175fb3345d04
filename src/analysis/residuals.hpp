// One observation's residuals and their scales, in the order of its fitted rows.
#pragma once

#include "inlier/summary.hpp"
#include "rough/statistics.hpp"

namespace inlier::analysis {

struct Residuals {
  /// `typical_parameters` are as written. All but `results` must outlive this.
  Residuals(const model::Problem& fitted, const model::Observation& of, const RowEstimates& results,
            std::span<const double> typical_parameters);

  [[nodiscard]] rough::Array evaluate(graph::Expr expression) const {
    return rough::values_at(problem, expression, rows, parameters);
  }

  const model::Problem& problem;
  const model::Observation& observation;
  std::span<const double> parameters;
  simd::Rows rows;
  rough::Array values;
  rough::Array outlier_probabilities;
  rough::Array curve_sds;
  rough::Array sds;  ///< Empty unless the good noise is a scaled normal, as is `quoted_errors`.
  rough::Array quoted_errors;
  Eigen::ArrayX<bool> is_inlier;  ///< Neither flagged nor a limit.
  bool has_fixed_scale = false;   ///< No parameter widens the noise.
  bool is_normal = false;
};

}  // namespace inlier::analysis
