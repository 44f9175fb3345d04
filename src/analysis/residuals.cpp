#include "analysis/residuals.hpp"

#include "model/quoted_error.hpp"

namespace inlier::analysis {

Residuals::Residuals(const model::Problem& fitted, const model::Observation& of,
                     const RowEstimates& results, std::span<const double> typical_parameters)
    : problem(fitted),
      observation(of),
      parameters(typical_parameters),
      rows(problem.rows_of(of.plate)) {
  const auto gather = [&](const std::vector<double>& by_row) -> rough::Array {
    return rough::Array::NullaryExpr(static_cast<Eigen::Index>(rows.count), [&](Eigen::Index i) {
      return by_row[rows[static_cast<std::size_t>(i)]];
    });
  };
  values = gather(results.residual);
  outlier_probabilities = gather(results.outlier_probability);
  curve_sds = gather(results.curve_sd);
  const graph::DistributionPtr good = graph::good_part(observation.noise);
  if (const auto form = good->scaled_normal(); form && observation.processes.empty()) {
    sds = evaluate(form->sd).abs();
    const graph::Expr error = model::quoted_error(*good);
    if (error) quoted_errors = evaluate(error).abs();
    has_fixed_scale = error == form->sd;
    is_normal = form->variance_factor == nullptr;
  }
  if (const auto& blurred = observation.blurred) {
    values = evaluate(blurred->residual);
    const rough::Array variances = evaluate(blurred->variance);
    if (quoted_errors.size() > 0) {
      quoted_errors = (variances - sds.square() + quoted_errors.square()).sqrt();
    }
    sds = variances.sqrt();
  }
  is_inlier = outlier_probabilities < Outlier::threshold && values.isFinite();
  if (observation.limits.any()) {
    is_inlier = is_inlier && evaluate(observation.limits.upper + observation.limits.lower) == 0;
  }
}

}  // namespace inlier::analysis
