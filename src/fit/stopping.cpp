#include "fit/stopping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "model/process_plan.hpp"
#include "model/row_states.hpp"

namespace inlier::fitting {
namespace {

constexpr std::size_t most_stored_numbers = 250'000'000;
constexpr std::size_t numbers_in_statistics = 6;
constexpr double work_of_jeffreys = 3000;  // In rows.
constexpr std::size_t long_table = 10'000;
constexpr double most_draws_per_effective_draw = 100;

// Chains are split in halves, and an even length wastes no draw.
std::size_t even(double draws) { return 2 * static_cast<std::size_t>(std::ceil(draws / 2)); }

std::size_t storable(std::size_t chains, std::size_t reported_numbers) {
  return most_stored_numbers / (reported_numbers + numbers_in_statistics) / chains;
}

}  // namespace

void check_storable(std::size_t chains, std::size_t draws, std::size_t reported_numbers) {
  if (draws <= storable(chains, reported_numbers)) return;
  throw Error(fmt::format(
      "{} chains of {} draws of {} numbers would pass the limit of {} stored numbers; ask for "
      "fewer chains or draws",
      chains, draws, reported_numbers, most_stored_numbers));
}

Stopping::Stopping(const model::Problem& problem, std::size_t reported_numbers,
                   const Options& options) {
  const auto chains = static_cast<std::size_t>(options.chains);
  const auto rows = static_cast<std::size_t>(std::ranges::count(problem.binding.used, true));
  if (options.draws) {
    first_draws_ = most_draws_ = static_cast<std::size_t>(*options.draws);
    most_evaluations_ = std::numeric_limits<std::int64_t>::max();
  } else {
    const double target = options.ess.value_or(rows > long_table ? 400 : 1000);
    ess_target_ = target;
    // The tails mix at about half an effective draw per draw.
    first_draws_ = even(std::max(2.2 * target / options.chains, 100.0));
    most_draws_ =
        std::min(storable(chains, reported_numbers),
                 even(most_draws_per_effective_draw * std::max(target, 1000.0) / options.chains));
    most_draws_ = std::max(most_draws_, first_draws_);
    // A few seconds on a short table and a minute on a long one, but never too few to finish.
    auto work = static_cast<double>(rows + 10 * problem.dimension());
    for (const model::Observation& observation : problem.definition.observations) {
      const auto size = static_cast<double>(problem.rows_of(observation.plate).count);
      if (observation.processes.empty()) continue;
      work += model::ProcessPlan::of(problem, observation).is_series
                  ? size
                  : size * size * (1 + size / 100);
    }
    if (std::ranges::any_of(problem.definition.unknowns, &model::Unknown::is_jeffreys)) {
      work += work_of_jeffreys;
    }
    // Draws that alternate with sweeps are worth less.
    const double fewest = std::clamp(100 * static_cast<double>(problem.dimension()),
                                     is_swept(problem.definition) ? 2.5e5 : 1e5, 1e6);
    most_evaluations_ = static_cast<std::uint64_t>(std::clamp(2e10 / work, fewest, 2e7) *
                                                   std::max(1.0, target / 1000));
  }
  if (options.max_evaluations) {
    most_evaluations_ = static_cast<std::uint64_t>(*options.max_evaluations);
  }
  check_storable(chains, first_draws_, reported_numbers);
}

std::size_t Stopping::next_draws(std::size_t draws, const analysis::Convergence& reached) const {
  if (!ess_target_ || reached.reaches(*ess_target_)) return draws;
  const auto so_far = static_cast<double>(draws);
  // The ESS grows in proportion to the draws. R-hat - 1 shrinks likewise, but is too noisy to
  // follow far.
  const double shortfall = *ess_target_ / reached.least_ess;
  const bool hopeless = draws >= 8 * first_draws_ && reached.largest_r_hat > 1.1 &&
                        so_far * shortfall > 5 * static_cast<double>(most_draws_);
  if (hopeless) return draws;
  const double growth = std::max(
      1.15 * shortfall, std::min(1.5, (reached.largest_r_hat - 1) / (analysis::highest_r_hat - 1)));
  return std::min(even(so_far * std::clamp(growth, 1.25, 3.0)), most_draws_);
}

}  // namespace inlier::fitting
