#include "report/scene_curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/stand_ins.hpp"
#include "gp/state_space.hpp"
#include "language/trusting.hpp"
#include "report/places.hpp"

namespace inlier::report {
namespace {

using figure::Curve;
using figure::Range;
using figure::Scene;

constexpr std::size_t first_grid = 241;
// Over all groups. A dense process is drawn jointly, at a cost that grows as the cube.
constexpr std::size_t most_plain_points = 8000;
constexpr std::size_t most_process_points = 1500;
constexpr std::size_t affordable_row_draws = 2'000'000;
constexpr double most_swings = 150;
constexpr std::size_t most_banded_groups = 8;

std::size_t finest_grid(const Staged& staged) {
  const std::vector<gp::Process>& processes = staged.plan.observation->processes;
  const bool cheap = processes.empty() ||
                     (gp::series_input(processes) && staged.scene.count > most_process_points);
  return (cheap ? most_plain_points : most_process_points) / groups_in(staged.scene);
}

Places places_of(const Subject& subject, const Staged& staged, std::size_t count) {
  return staged.plan.route == Plan::Route::by_grid ? on_grid(subject, staged, count)
                                                   : on_rows(staged.scene, staged.scene.count);
}

// Then there is only the curve that the fit itself gave each row.
bool too_many_rows(const Staged& staged) {
  return staged.plan.route == Plan::Route::by_rows &&
         staged.scene.count > finest_grid(staged) * groups_in(staged.scene);
}

std::vector<Curve> through_fitted(const Scene& scene) {
  const Places places = on_rows(scene, scene.count);
  std::vector<double> fitted;
  for (const std::uint32_t row : places.rows) fitted.push_back(scene.fitted[row]);
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < places.groups; ++i) {
    curves.push_back({places.part(places.x, i), places.part(fitted, i)});
  }
  return curves;
}

// Whether straight pieces come within about three pixels of the rows' own fitted values. A piece
// narrower than a pixel covers all the heights between its ends.
bool follows_rows(const Scene& scene) {
  Range heights;
  double worst = 0;
  for (std::size_t row = 0; row < scene.x.size(); row += 1 + scene.x.size() / 5000) {
    if (!scene.has(row) || scene.flagged(row)) continue;
    heights.include(scene.y[row]);
    const Curve& curve = scene.curves[scene.group_of(row)];
    const auto i =
        static_cast<std::size_t>(std::ranges::upper_bound(curve.x, scene.x[row]) - curve.x.begin());
    if (i == 0 || i == curve.x.size()) continue;
    const double fitted = scene.fitted[row];
    const double share = (scene.x[row] - curve.x[i - 1]) / (curve.x[i] - curve.x[i - 1]);
    if (curve.x.size() > 2 * first_grid &&
        (fitted - curve.mean[i - 1]) * (fitted - curve.mean[i]) <= 0) {
      continue;
    }
    // A subset of the draws moves the mean by a small part of its band.
    worst = std::max(worst, std::abs(std::lerp(curve.mean[i - 1], curve.mean[i], share) - fitted) -
                                0.1 * (curve.high[i] - curve.low[i]));
  }
  return worst <= 0.01 * heights.span();
}

// Whether it travels further up and down than a panel has room to show.
bool swings_fast(const Curve& curve) {
  double travelled = 0;
  for (std::size_t i = 1; i < curve.mean.size(); ++i) {
    travelled += std::fmax(std::abs(curve.mean[i] - curve.mean[i - 1]), 0);
  }
  return travelled > most_swings * figure::range_of(curve.mean).span() && travelled > 0;
}

// All of them, where that is cheap.
std::optional<std::size_t> draws_for_bands(const Staged& staged, std::size_t points) {
  const model::Observation& observation = *staged.plan.observation;
  if (!observation.processes.empty()) {
    return std::clamp<std::size_t>(affordable_row_draws / staged.scene.count, 32, 256);
  }
  if (groups_in(staged.scene) > most_banded_groups) return 256;
  const auto form = graph::good_part(observation.noise)->scaled_normal();
  const bool normal = form && !form->variance_factor;
  if (points > most_detailed_groups * first_grid || (!normal && !staged.scene.counts)) return 512;
  return std::nullopt;
}

// Each quantile of a count takes a search, so few draws serve.
void add_new_counts(Staged& staged, const Subject& subject, const Places& places) {
  // Between 0 and 1 a band says nothing.
  if (figure::range_of(staged.scene.y).high <= 1) return;
  const Prediction found = places.predict(subject, staged.plan, subject.posterior(),
                                          {.draws = places.x.size() > first_grid ? 24 : 64});
  for (std::size_t i = 0; i < places.groups; ++i) {
    staged.scene.curves[i].new_low = places.part(found.new_low, i);
    staged.scene.curves[i].new_high = places.part(found.new_high, i);
  }
}

void evaluate_curves(Staged& staged, const Subject& subject, bool whole) {
  Scene& scene = staged.scene;
  const std::size_t groups = groups_in(scene);
  const bool detailed = whole && groups <= most_detailed_groups;
  const int draws = detailed && !scene.crowded() ? std::max(8 / static_cast<int>(groups), 2) : 0;
  const std::size_t finest = finest_grid(staged);
  for (std::size_t count = std::min(first_grid, finest);; count = std::min(4 * count, finest)) {
    const Places places = places_of(subject, staged, count);
    const fitting::Extent extent{detailed && !scene.counts,
                                 draws_for_bands(staged, places.x.size())};
    scene.curves =
        places.curves(places.predict(subject, staged.plan, subject.posterior(), extent, draws));
    if (places.rows.empty() && count < finest && !follows_rows(scene)) continue;
    if (detailed && scene.counts) add_new_counts(staged, subject, places);
    return;
  }
}

void fill_posterior(Staged& staged, const Subject& subject, bool whole) {
  Scene& scene = staged.scene;
  if (staged.plan.route == Plan::Route::none || scene.count == 0) return;
  if (too_many_rows(staged)) {
    scene.curves = through_fitted(scene);
  } else {
    evaluate_curves(staged, subject, whole);
  }
  scene.rapid = std::ranges::any_of(scene.curves, swings_fast);
  for (Curve& curve : scene.curves) {
    if (scene.rapid) curve = {curve.x, curve.mean};
    if (scene.curves.size() > most_banded_groups) curve.low = curve.high = {};
  }
}

void fill_trusting(std::span<Staged> all, const Subject& subject) {
  const auto wanted = [](const Staged& staged) {
    return staged.scene.weighs && !staged.scene.curves.empty() && !too_many_rows(staged) &&
           !staged.scene.rapid && groups_in(staged.scene) <= most_banded_groups;
  };
  if (std::ranges::none_of(all, wanted)) return;
  std::vector<language::Span> observations;
  for (const model::Observation& observation : subject.problem.definition.observations) {
    observations.push_back(observation.span);
  }
  const language::Syntax syntax = trusting(subject.fit.model.syntax(), observations);
  const model::Problem problem(syntax, subject.problem.table, model::Contents::baseline);
  const fitting::OwnDraws rough = fitting::roughly_fitted(problem, subject.fit.model,
                                                          {.seed = subject.fit.seed,
                                                           .threads = subject.options.threads,
                                                           .interrupt = subject.interrupt});
  const fitting::Drawn drawn{syntax, problem, {rough.begin(), rough.end()}};
  for (Staged& staged : all) {
    if (!wanted(staged)) continue;
    const auto length = [](const Curve& curve) { return curve.x.size(); };
    const Places places = places_of(
        subject, staged, length(*std::ranges::max_element(staged.scene.curves, {}, length)));
    const Prediction found = places.predict(
        subject, staged.plan, drawn, {.new_points = false, .draws = model::count_of(drawn.draws)});
    for (std::size_t i = 0; i < places.groups; ++i) {
      staged.scene.curves[i].trusting = places.part(found.mean, i);
    }
  }
}

// A fit is saved with its figures, so an extra that cannot be had must not stop that.
template <typename Add>
std::string note_on_failure(std::string_view what, Add add) {
  try {
    add();
    return "";
  } catch (const Error& error) {
    const std::string_view reason = error.what();
    return fmt::format(" {} could not be drawn: {}", what, reason.substr(0, reason.find('\n')));
  }
}

}  // namespace

std::string add_posterior(Staged& staged, const Subject& subject, bool whole) {
  return note_on_failure("The curve", [&] { fill_posterior(staged, subject, whole); });
}

std::string add_trusting(std::span<Staged> all, const Subject& subject) {
  return note_on_failure("The fit that trusts every point", [&] { fill_trusting(all, subject); });
}

void add_prior(Staged& staged, const Subject& subject, const fitting::Drawn& prior) {
  if (staged.scene.count == 0) return;
  const Places places =
      staged.plan.route == Plan::Route::by_grid
          ? on_grid(subject, staged, std::min(2 * first_grid, finest_grid(staged)))
          : on_rows(staged.scene, first_grid);
  const int usual = staged.plan.observation->processes.empty() && places.rows.empty() ? 40 : 12;
  staged.scene.curves =
      places.curves(places.predict(subject, staged.plan, prior, {.from_prior = true},
                                   std::max(usual / static_cast<int>(places.groups), 1)));
}

}  // namespace inlier::report
