#include "analysis/goodness_of_fit.hpp"

#include <cmath>

#include "graph/special.hpp"
#include "model/dependencies.hpp"

namespace inlier::analysis {
namespace {

double count_curve_parameters(const model::Problem& problem,
                              const model::Observation& observation) {
  const model::Definition& definition = problem.definition;
  std::set<std::size_t> unknowns;
  for (const std::size_t i :
       dependencies(definition, observation.whole_curve().expressions()).unknowns) {
    const auto& element = definition.unknowns[i].element;
    unknowns.insert(element ? element->vector : i);
  }
  std::size_t count = 0;
  for (const model::Block& block : problem.binding.blocks) {
    count += unknowns.contains(block.unknown) ? block.size : 0;
  }
  return static_cast<double>(count);
}

}  // namespace

GoodnessOfFit compute_goodness_of_fit(const Residuals& residuals) {
  const model::Observation& observation = residuals.observation;
  const auto sum_inliers = [&](const auto& terms) {
    return residuals.is_inlier.select(terms, 0).sum();
  };
  const auto row_count = static_cast<double>(residuals.is_inlier.count());
  GoodnessOfFit result;
  if (row_count == 0) return result;
  const rough::Array observed = residuals.evaluate(observation.observed);
  const double squares = sum_inliers(residuals.values.square());
  const double total = sum_inliers((observed - sum_inliers(observed) / row_count).square());
  result.rmse = std::sqrt(squares / row_count);
  if (total > 0) result.r_squared = 1 - squares / total;
  const double freedom = row_count - count_curve_parameters(residuals.problem, observation);
  // A process has no whole number of degrees of freedom.
  if (freedom <= 0 || !observation.processes.empty()) return result;
  result.degrees_of_freedom = freedom;

  const graph::DistributionPtr good = graph::good_part(observation.noise);
  if (const graph::Expr variance = good->count_variance()) {
    result.deviance = sum_inliers(residuals.evaluate(good->unit_deviance(observation.observed)));
    // Of single trials, neither statistic follows a chi-square distribution.
    if (const graph::Expr trials = good->support().high; trials && trials.number() == 1)
      return result;
    const rough::Array variances = residuals.evaluate(variance);
    result.chi_square =
        sum_inliers((variances > 0).select(residuals.values.square() / variances, 0));
  } else if (residuals.quoted_errors.size() > 0 && residuals.is_normal) {
    result.chi_square = sum_inliers((residuals.values / residuals.quoted_errors).square());
  }
  if (std::isfinite(result.chi_square)) {
    result.p_value = std::exp(graph::special::log_gamma_q(freedom / 2, result.chi_square / 2));
  } else {
    result.chi_square = Estimate::unknown;
  }
  return result;
}

}  // namespace inlier::analysis
