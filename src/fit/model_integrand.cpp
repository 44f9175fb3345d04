#include "fit/model_integrand.hpp"

#include <algorithm>
#include <cmath>

#include "model/density.hpp"
#include "rough/jeffreys.hpp"
#include "sample/weights.hpp"

namespace inlier::fitting {
namespace {

using Eigen::Index;

// A longer table fills the lanes by itself, and copies of it would leave the cache.
constexpr std::size_t most_rows_side_by_side = 512;
// A call to a user's function of a batch may cost as much as hundreds of its points.
constexpr Index points_for_one_call = 64;

}  // namespace

ModelIntegrand::ModelIntegrand(const model::Problem& problem, model::Coordinates& coordinates,
                               const PriorDraws& prior, const Workers& workers)
    : prior_(prior),
      parameters_(for_each_parameter(
          problem,
          [&](std::size_t i) { return coordinates(problem.definition.unknowns[i].leaf); })),
      spares_([this, &workers] {
        auto tools = std::make_unique<Tools>(
            Tools{{prior_program_, workers}, {likelihood_program_, workers}});
        tools->positions.resize(prior_program_.dimension * prior_program_.width);
        for (const auto& term : terms_) tools->terms.push_back(term->evaluator(workers));
        return tools;
      }) {
  const bool has_jeffreys =
      std::ranges::any_of(problem.definition.unknowns, &model::Unknown::is_jeffreys);
  const std::size_t width =
      problem.binding.selected.count <= most_rows_side_by_side && !has_jeffreys
          ? joint_width(problem)
          : 1;
  graph::Graph& graph = *problem.definition.graph;
  const model::DensityParts parts = density_parts(problem.definition, coordinates);
  graph::Outputs outputs = model::outputs_for(parameters_);
  outputs.values.push_back(total(graph, parts.log_prior) + total(graph, parts.log_jacobian) -
                           prior.log_share());
  const graph::Program first = compile(graph, outputs);
  const graph::Program second =
      compile(graph, {.values = {total(graph, likelihood_terms(problem.definition))}});
  model::ExtendedData extended(problem);
  terms_ = joint_terms(problem, extended, width, std::identity());
  // No draws can be made from this prior, so it counts as a factor of the likelihood.
  if (has_jeffreys) terms_.push_back(rough::jeffreys_term(problem, extended, std::identity()));
  prior_program_ = simd::bind(first, extended.data, width);
  likelihood_program_ = simd::bind(second, extended.data, width);
  shape_ = {static_cast<Index>(problem.dimension()), static_cast<Index>(width),
            simd::estimated_nanoseconds(first, extended.data) +
                simd::estimated_nanoseconds(second, extended.data)};
  for (const auto& term : terms_) shape_.nanoseconds += term->nanoseconds();
  if (problem.function != nullptr && problem.function->of_batch) shape_.width = points_for_one_call;
}

void ModelIntegrand::evaluate(sampling::Batch& batch, Index first, Index count) const {
  const auto tools = spares_.borrow();
  const auto width = static_cast<Index>(prior_program_.width);
  tools->totals.resize(static_cast<std::size_t>(count) + simd::most_lanes);
  for (Index done = 0; done < count; done += width) {
    const Index sets = std::min(width, count - done);
    auto positions = sampling::Matrix::Map(tools->positions.data(), width, shape_.dimension);
    if (sets < width) positions.setConstant(std::numeric_limits<double>::quiet_NaN());
    positions.topRows(sets) = batch.points.middleRows(first + done, sets);
    tools->prior.run(positions.data());
    double* next = positions.data();
    model::read_parts(
        parameters_, tools->prior, tools->elements,
        [&](std::span<const double> values) { next = std::ranges::copy(values, next).out; });
    std::copy_n(tools->prior.value(prior_program_.values.size() - 1).data(), sets,
                &batch.log_prior[first + done]);
    tools->likelihood.run(positions.data());
    double* totals = tools->totals.data() + done;
    std::ranges::copy(tools->likelihood.value(0), totals);
    for (const auto& term : tools->terms) term->evaluate(positions.data(), totals, nullptr);
  }
  for (const auto& term : tools->terms) term->complete();
  const double* total = tools->totals.data();
  for (Index row = first; row < first + count; ++row) {
    batch.log_likelihood[row] = *total++;
    if (std::isfinite(batch.log_prior[row] + batch.log_likelihood[row])) continue;
    batch.log_prior[row] = batch.log_likelihood[row] = sampling::minus_infinity;
  }
}

}  // namespace inlier::fitting
