#include "analysis/leave_one_out.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/summariser.hpp"
#include "model/row_draws.hpp"
#include "sample/pareto.hpp"
#include "sample/weights.hpp"

namespace inlier::analysis {
namespace {

constexpr std::size_t most_draws = 4096;
constexpr std::size_t affordable_row_draws = 2'000'000;
// A process gives all its rows at once. Where they are so many, no one of them moves the
// parameters.
constexpr std::size_t most_held_densities = 20'000'000;
constexpr std::size_t fewest_process_draws = 32;
constexpr std::size_t few_rows = 100;
// Where the log densities vary less than this, the weights are so even that no tail can matter.
constexpr double even_range = 0.5;

struct Sums {
  std::vector<double> by_row;
  std::vector<std::uint8_t> unreliable;

  // `densities` holds each row's log density given the others and a draw, at [row * draws + draw].
  void add(const simd::Rows& rows, std::span<const double> densities) {
    const std::size_t draws = densities.size() / rows.count;
    for (std::size_t i = 0; i < rows.count; ++i) {
      const auto own =
          sampling::Vector::Map(&densities[i * draws], static_cast<Eigen::Index>(draws));
      const sampling::Vector raw = sampling::relative_to_largest(-own);
      sampling::Vector weights = raw;
      if (own.maxCoeff() - own.minCoeff() > even_range &&
          sampling::pareto_smooth(weights) > sampling::highest_pareto_k) {
        unreliable[rows[i]] = 1;
      }
      // A raw weight times its density is the same for every draw.
      const double smoothed = (weights.array() == raw.array())
                                  .select(1, weights.array() / raw.array().max(1e-300))
                                  .sum();
      by_row[rows[i]] += own.minCoeff() + std::log(smoothed / weights.sum());
    }
  }
};

std::size_t draws_to_take(const model::Problem& problem, const model::Observation& observation,
                          std::size_t available) {
  const std::size_t rows = problem.rows_of(observation.plate).count;
  if (observation.processes.empty()) {
    return std::min(available,
                    std::clamp(affordable_row_draws / rows, model::fewest_draws, most_draws));
  }
  const bool swept = is_swept(observation);
  const std::size_t wanted =
      std::clamp(most_held_densities / rows, fewest_process_draws,
                 swept && rows < few_rows ? most_draws : model::fewest_draws);
  return swept ? wanted : std::min(wanted, available);
}

}  // namespace

std::vector<bool> fitted_rows(const model::Problem& problem) {
  std::vector<bool> fitted = problem.binding.used;
  for (std::size_t row = 0; row < fitted.size(); ++row) {
    if (problem.binding.known_outlier[row]) fitted[row] = false;
  }
  return fitted;
}

double error_of_sum(std::span<const double> by_row, const std::vector<bool>& fitted) {
  std::vector<double> terms;
  for (std::size_t row = 0; row < by_row.size(); ++row) {
    if (fitted[row]) terms.push_back(by_row[row]);
  }
  return std::sqrt(static_cast<double>(terms.size())) * spread(terms).sd;
}

LeaveOneOut leave_one_out(const model::Problem& problem, const model::Fitted& fitted,
                          const Workers& workers) {
  Sums sums{std::vector<double>(problem.table.rows()),
            std::vector<std::uint8_t>(problem.table.rows())};
  for (const model::Observation& observation : problem.definition.observations) {
    visit_row_draws(problem, observation, model::RowNumber::log_density, fitted,
                    draws_to_take(problem, observation, model::count_of(fitted.draws)), workers,
                    std::bind_front(&Sums::add, &sums));
  }
  return {std::reduce(sums.by_row.begin(), sums.by_row.end()),
          error_of_sum(sums.by_row, fitted_rows(problem)),
          static_cast<std::size_t>(std::ranges::count(sums.unreliable, 1)), std::move(sums.by_row)};
}

}  // namespace inlier::analysis
