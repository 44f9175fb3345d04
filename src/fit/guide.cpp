#include "fit/guide.hpp"

#include <algorithm>
#include <cmath>

#include "model/terrain.hpp"
#include "rough/periods.hpp"
#include "rough/straightening.hpp"

namespace inlier::fitting {
namespace {

using rough::Index;
using rough::Matrix;

constexpr Index most_guided = 256;
constexpr Index most_held_by_priors = 12;
constexpr double most_led_cycles = 1e5;
constexpr double widest_centred_angle = 1.0 / 6;  // In turns.

Guide::Start start_at(const rough::Curves& curves, const rough::Solution& solution,
                      const Matrix& root) {
  Guide::Start start{curves.parameters(solution.position)};
  for (Index i = 0; i < curves.size(); ++i) {
    // Short, so as not to feel a ridge bend; but long enough to survive rounding.
    const double relative =
        (root.col(i).array() / solution.position.array()).abs().head(i + 1).minCoeff();
    const double reach = std::clamp(1e-11 / relative, 1e-3, 1.0);
    if (curves.slot(i).size > 1 || root(i, i) == 0 || !std::isfinite(reach)) continue;
    start.axes.push_back({curves.slot(i).first,
                          {curves.parameters(solution.position - reach * root.col(i)),
                           curves.parameters(solution.position + reach * root.col(i))},
                          reach});
  }
  return start;
}

// An angle that the data hardly constrain keeps the turn that its prior gave it. A disc has no
// ends.
std::map<std::size_t, double> centres_of_angles(const model::Problem& problem,
                                                const Guide::Start& best) {
  std::map<std::size_t, double> centres;
  for (const model::Angle& angle : problem.definition.angles) {
    const std::size_t at = problem.binding.data.coordinates[angle.unknown];
    double variance = 0;
    for (const auto& [coordinate, ends, reach] : best.axes) {
      variance += std::pow(std::remainder(ends[1][at] - ends[0][at], angle.turn) / (2 * reach), 2);
    }
    if (!angle.eccentricity && variance > 0 &&
        std::sqrt(variance) < widest_centred_angle * angle.turn) {
      centres[angle.unknown] = best.parameters[at];
    }
  }
  return centres;
}

bool covers_periods(const rough::Curves& curves) {
  const std::vector<rough::Frequency> frequencies = frequencies_of(curves);
  const auto covered = [&](std::size_t unknown) {
    const auto found =
        std::ranges::find(frequencies, curves.slot_of(unknown), &rough::Frequency::slot);
    if (found == frequencies.end()) return false;
    const rough::Slot& slot = curves.slot(found->slot);
    return curves.unknown(found->slot).is_flat() ||
           (slot.is_bounded() &&
            std::abs(found->cycles_at(slot.low) - found->cycles_at(slot.high)) < most_led_cycles);
  };
  return std::ranges::all_of(
      oscillations(curves.problem.definition),
      [&](const model::Oscillation& one) { return std::ranges::all_of(one.frequencies, covered); });
}

bool has_flat(const rough::Curves& curves) {
  return std::ranges::any_of(curves.slots, [&](const rough::Slot& slot) {
    return curves.problem.definition.unknowns[slot.unknown].is_flat();
  });
}

bool needs_guide(const rough::Curves& curves) {
  const auto held = std::ranges::count_if(
      std::span(curves.slots).subspan(static_cast<std::size_t>(curves.linear)),
      [](const rough::Slot& slot) { return !slot.prior_is_known || std::isfinite(slot.prior_sd); });
  // Where the priors hold many nonlinear parameters in place, their draws are starts enough.
  return curves.size() > 0 && curves.size() <= most_guided && held <= most_held_by_priors &&
         (has_flat(curves) || !curves.problem.definition.shapes.empty() ||
          !curves.problem.definition.angles.empty() ||
          std::ranges::all_of(curves.slots, &rough::Slot::is_bounded));
}

// Whether least squares sees all that the posterior does of the curves.
bool is_whole(const rough::Curves& curves) {
  const std::vector<model::Observation>& observations = curves.problem.definition.observations;
  return std::ranges::all_of(curves.slots, &rough::Slot::prior_is_known) && !curves.ties_vectors &&
         curves.parts.size() == observations.size() &&
         std::ranges::all_of(observations, [](const auto& one) { return one.processes.empty(); });
}

}  // namespace

std::unique_ptr<const Guide> Guide::of(const model::Problem& problem, std::uint64_t seed,
                                       const Workers& workers) {
  const model::Definition& definition = problem.definition;
  const bool any_flat = std::ranges::any_of(definition.unknowns, &model::Unknown::is_flat);
  if (definition.observations.empty() || (!any_flat && !is_rugged(definition))) return nullptr;
  const rough::Curves curves(problem);
  if (!needs_guide(curves)) return nullptr;
  const rough::RoughFit fit = rough_fit(curves, all_rows(curves), seed, workers);
  if (fit.solutions.empty()) return nullptr;

  auto guide = std::make_unique<Guide>();
  guide->evaluations = fit.evaluations;
  rough::Descent descent(fit.sample, workers);
  for (const rough::Solution& solution : fit.solutions) {
    guide->starts.push_back(start_at(curves, solution, descent.triangle(solution).root()));
  }
  if (is_whole(curves)) {
    guide->leads = has_flat(curves) && !fit.crowded && covers_periods(curves);
    guide->straightening = rough::straightening_for(fit, workers);
  }
  guide->straightening.centres = centres_of_angles(problem, guide->starts.front());
  return guide;
}

}  // namespace inlier::fitting
