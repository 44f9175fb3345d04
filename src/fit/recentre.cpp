#include "fit/recentre.hpp"

#include <cmath>
#include <numbers>

#include "analysis/summariser.hpp"
#include "fit/reporter.hpp"
#include "rough/statistics.hpp"

namespace inlier::fitting {
namespace {

// An angle that is spread over its whole turn gains less than this, and stays within its prior.
constexpr double narrower = 0.85;

struct Turn {
  std::size_t coordinate = 0;
  double centre = 0;
  double length = 0;

  [[nodiscard]] double operator()(double value) const {
    return value - length * std::round((value - centre) / length);
  }
};

std::vector<Turn> better_turns(const model::Problem& problem, const Outcome& outcome) {
  const auto variance = [](const rough::Array& values) {
    return (values - values.mean()).square().mean();
  };
  std::vector<Turn> turns;
  for (const model::Angle& angle : problem.definition.angles) {
    const std::size_t at = problem.binding.data.coordinates[angle.unknown];
    const rough::Array draws =
        rough::Array::Map(outcome.draws[at].data(), std::ssize(outcome.draws[at]));
    const double per_radian = angle.turn / (2 * std::numbers::pi);
    const rough::Array from_middle = (draws - (angle.low + angle.turn / 2)) / per_radian;
    const double mean = std::atan2(from_middle.sin().mean(), from_middle.cos().mean());
    const Turn turn{at, angle.low + angle.turn / 2 + per_radian * mean, angle.turn};
    if (variance(draws.unaryExpr(turn)) < narrower * variance(draws)) turns.push_back(turn);
  }
  return turns;
}

}  // namespace

void recentre_angles(const Job& job, Outcome& outcome) {
  const std::vector<Turn> turns = better_turns(job.problem, outcome);
  if (turns.empty()) return;
  model::VectorFunction report = reporter(job.problem, job.workers);
  // `number(i)` is reported number i of one point.
  const auto move = [&](const auto& number) {
    std::vector<double> point(job.problem.dimension());
    for (std::size_t i = 0; i < point.size(); ++i) point[i] = number(i);
    for (const Turn& turn : turns) point[turn.coordinate] = turn(point[turn.coordinate]);
    const std::vector<double> moved = report(point);
    for (std::size_t i = 0; i < moved.size(); ++i) number(i) = moved[i];
  };
  for (std::vector<std::vector<double>>* columns : {&outcome.draws, &outcome.dead_points.values}) {
    for (std::size_t k = 0; !columns->empty() && k < columns->front().size(); ++k) {
      move([&](std::size_t i) -> double& { return (*columns)[i][k]; });
    }
  }
  std::vector<Estimate>& estimates = outcome.estimates;
  move([&](std::size_t i) -> double& { return estimates[i].map; });
  if (!std::isnan(estimates.front().max_likelihood)) {
    move([&](std::size_t i) -> double& { return estimates[i].max_likelihood; });
  }
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const Estimate before = estimates[i];
    analysis::describe(outcome.draws[i], job.options.interval, estimates[i]);
    for (const auto kept : {&Estimate::ess_bulk, &Estimate::ess_tail, &Estimate::r_hat,
                            &Estimate::map, &Estimate::max_likelihood}) {
      estimates[i].*kept = before.*kept;
    }
    if (outcome.modes.size() != 1) continue;
    outcome.modes.front().means[i] = estimates[i].mean;
    outcome.modes.front().sds[i] = estimates[i].sd;
  }
  for (Mode& mode : outcome.modes) {
    for (const Turn& turn : turns) mode.means[turn.coordinate] = turn(mode.means[turn.coordinate]);
  }
}

}  // namespace inlier::fitting
