#include <fmt/format.h>

#include <algorithm>

#include "analysis/replicates.hpp"
#include "fit/contents.hpp"
#include "fit/reporter.hpp"
#include "fit/stand_ins.hpp"
#include "inlier/error.hpp"
#include "model/row_draws.hpp"
#include "model/row_results.hpp"
#include "support/text.hpp"

namespace inlier {
namespace {

constexpr std::size_t most_values = 500'000'000;

RowsByDraw unfilled(const model::Problem& problem, std::size_t draws) {
  if (problem.table.rows() * draws > most_values) {
    throw Error(fmt::format("{} at {} are more than the limit of {} values",
                            counted(problem.table.rows(), "row"), counted(draws, "draw"),
                            most_values));
  }
  return {draws, std::vector(problem.table.rows() * draws, Estimate::unknown)};
}

void place(const simd::Rows& rows, std::span<const double> values, RowsByDraw& all) {
  for (std::size_t i = 0; i < rows.count; ++i) {
    std::copy_n(&values[i * all.draws], all.draws, &all.values[rows[i] * all.draws]);
  }
}

RowsByDraw replicates_of(const model::Problem& problem, std::size_t index,
                         const model::Fitted& fitted, bool conditioned, std::uint64_t seed,
                         const Workers& workers) {
  const model::Observation& observation = problem.definition.observations[index];
  RowsByDraw all = unfilled(problem, model::count_of(fitted.draws));
  const std::vector<double> values = analysis::replicates(
      problem, observation, fitted, conditioned,
      {seed, sampling::Purpose::replicates, 2 * index + (conditioned ? 1 : 0)}, workers);
  if (values.empty()) return {};
  place(problem.rows_of(observation.plate), values, all);
  return all;
}

const model::Observation& observation_at(const model::Problem& problem, std::size_t index) {
  const auto& all = problem.definition.observations;
  if (index < all.size()) return all[index];
  throw Error(fmt::format("there is no observation {}: the fit has {}", index,
                          counted(all.size(), "observation")));
}

}  // namespace

std::vector<double> Fit::observed(std::size_t observation) const {
  const model::Problem problem = contents_->problem();
  const model::Observation& own = observation_at(problem, observation);
  const std::vector<double> everywhere = model::observed_values(problem, own, Workers());
  std::vector values(everywhere.size(), Estimate::unknown);
  const simd::Rows rows = problem.rows_of(own.plate);
  for (std::size_t i = 0; i < rows.count; ++i) values[rows[i]] = everywhere[rows[i]];
  return values;
}

RowsByDraw Fit::by_draw(RowQuantity quantity, std::size_t observation,
                        const ByDrawOptions& options) const {
  Options{.threads = options.threads}.validate();
  const Workers workers(options.threads, options.interrupt);
  const model::Problem problem = contents_->problem();
  const model::Observation& own = observation_at(problem, observation);
  const std::vector<std::span<const double>> draws = contents_->draws_for(problem);
  const model::Fitted fitted{draws, observations()};
  if (quantity == RowQuantity::replicate) {
    return replicates_of(problem, observation, fitted, /*conditioned=*/true, options.seed, workers);
  }
  const bool is_chance = quantity == RowQuantity::outlier_probability;
  RowsByDraw all = unfilled(problem, model::count_of(draws));
  visit_row_draws(
      problem, own,
      is_chance ? model::RowNumber::outlier_probability : model::RowNumber::log_density, fitted,
      all.draws, workers,
      [&](const simd::Rows& rows, std::span<const double> values) { place(rows, values, all); });
  for (std::size_t row = 0; is_chance && row < problem.table.rows(); ++row) {
    if (problem.binding.known_outlier[row] && problem.binding.usable[observation][row]) {
      std::fill_n(&all.values[row * all.draws], all.draws, 1);
    }
  }
  return all;
}

std::optional<PriorSample> Fit::sample_prior(bool with_replicates,
                                             const ByDrawOptions& options) const {
  Options{.threads = options.threads}.validate();
  const Workers workers(options.threads, options.interrupt);
  const model::Problem problem = contents_->problem();
  const model::Definition& definition = problem.definition;
  if (problem.dimension() == 0 ||
      std::ranges::any_of(definition.unknowns, &model::Unknown::has_flat_case)) {
    return std::nullopt;
  }
  fitting::OwnDraws reported = fitting::from_priors(problem, options.seed, workers);
  const std::vector<std::span<const double>> draws(
      reported.begin(), reported.begin() + static_cast<std::ptrdiff_t>(problem.dimension()));
  PriorSample sample;
  for (std::size_t i = 0; with_replicates && i < definition.observations.size(); ++i) {
    sample.replicates.push_back(
        replicates_of(problem, i, {draws}, /*conditioned=*/false, options.seed, workers));
  }
  for (const std::size_t i : fitting::written_order(problem)) {
    sample.draws.push_back(std::move(reported[i]));
  }
  return sample;
}

}  // namespace inlier
