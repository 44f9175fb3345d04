#include "fit/peaks.hpp"

#include <algorithm>

#include "fit/elements.hpp"
#include "fit/posterior.hpp"
#include "fit/starts.hpp"
#include "model/terrain.hpp"
#include "sample/climb.hpp"

namespace inlier::fitting {
namespace {

constexpr double far_in_widths = 3;
constexpr std::size_t most_single_moves = 16;
// The guide's loss is not quite the model's, so where they cost little a few starts ignore it.
constexpr int unguided_starts = 6;
constexpr double cheap_nanoseconds = 5000;

sampling::SearchSettings effort(const model::Definition& definition) {
  if (is_rugged(definition)) return {.fewest_starts = 32, .scan_per_mode = 100};
  // Rows can be signal or noise in more than one way.
  const bool ambiguous = std::ranges::any_of(definition.observations, [](const auto& observation) {
    return observation.is_mixture() || !observation.processes.empty();
  });
  return {.fewest_starts = ambiguous ? 12 : 6};
}

// A heavy-tailed prior has a peak of its own even where the data want to be far away, and hardly a
// prior draw goes there. So the likelihood's peak is a start too: whole, and one coordinate at a
// time.
std::vector<sampling::Proposal> towards_the_data(Job& job, model::Coordinates& coordinates,
                                                 const sampling::Whitening& peak) {
  const std::vector<std::size_t> heavy = heavy_tailed(job.problem.definition);
  if (heavy.empty()) return {};
  const sampling::Vector likeliest = summit(job, coordinates, model::Measure::likelihood, peak, 0);
  const sampling::Vector widths = peak.root.widths();
  std::vector<sampling::Proposal> starts;
  for (const model::Block& block : job.problem.binding.blocks) {
    if (!std::ranges::contains(heavy, block.unknown)) continue;
    for (std::size_t k = 0; k < block.size && starts.size() < most_single_moves; ++k) {
      const auto i = static_cast<Eigen::Index>(block.first + k);
      if (std::abs(likeliest[i] - peak.centre[i]) < far_in_widths * widths[i]) continue;
      starts.push_back({peak.centre});
      starts.back().candidates(i, 0) = likeliest[i];
    }
  }
  if (!starts.empty()) starts.push_back({likeliest});
  return starts;
}

}  // namespace

Peaks find_peaks(Job& job, const sampling::Target& posterior, model::Coordinates& coordinates,
                 model::VectorFunction& reporter, std::uint64_t most_evaluations) {
  const model::Problem& problem = job.problem;
  Starts starts(problem, coordinates, job.options.seed, job.workers);
  sampling::SearchSettings settings = effort(problem.definition);
  const bool led = job.guide && job.guide->leads;
  if (job.guide) {
    for (const Guide::Start& start : job.guide->starts) {
      // The noise may take the same rows in more than one way.
      for (int i = 0; i < (&start == job.guide->starts.data() ? 3 : 1); ++i) {
        settings.first_starts.push_back(starts.around(start));
      }
    }
  }
  if (led) {
    const bool cheap = posterior.shape().nanoseconds < cheap_nanoseconds;
    settings.fewest_starts =
        static_cast<int>(settings.first_starts.size()) + (cheap ? unguided_starts : 0);
    settings.more_with_modes = false;
    settings.scan_per_mode = 0;
  }
  settings.seed = job.options.seed;
  settings.most_evaluations = most_evaluations;
  settings.on_start_done = [&] { job.tracker.advance(1); };
  settings.propose = [&](const sampling::Mode& best, int round) {
    const sampling::Whitening& peak = best.whitening;
    std::vector<sampling::Proposal> groups = {
        {improved_by(element_alternatives(problem, coordinates, peak, job.workers), peak.centre)}};
    std::ranges::move(towards_the_data(job, coordinates, peak), std::back_inserter(groups));
    for (const bool of_residuals : {false, true}) {
      if (led || !starts.has_periods() || (round > 0 && !of_residuals)) continue;
      const std::vector<double> reported = reporter(sampling::as_span(peak.centre));
      std::ranges::move(
          starts.at_periods(std::span(reported).first(problem.dimension()), of_residuals),
          std::back_inserter(groups));
    }
    return groups;
  };

  job.tracker.stage("searching", static_cast<std::size_t>(settings.fewest_starts));
  sampling::SearchResult found = sampling::search(
      posterior, [&](std::size_t count) { return starts.candidates(count); }, settings,
      job.workers);
  if (found.modes.empty()) {
    fail_as_nowhere_finite(problem, reporter(sampling::as_span(starts.prior_draws(1))));
  }
  return {std::move(found), starts.covered_all_periods()};
}

sampling::Vector summit(Job& job, model::Coordinates& coordinates, model::Measure measure,
                        sampling::Whitening from, double tolerance) {
  const Posterior posterior(job.problem, coordinates, measure, job.workers);
  sampling::Probe probe(posterior);
  sampling::climb(probe, from, 1, 60, tolerance);
  job.evaluations += probe.evaluations();
  return std::move(from.centre);
}

}  // namespace inlier::fitting
