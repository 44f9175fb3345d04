#include "fit/prior_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "model/density.hpp"

namespace inlier::fitting {
namespace {

using Eigen::Index;

constexpr Index batch = 4096;
constexpr double most_numbers = 1e8;
constexpr double fewest_kept = 200;

std::vector<model::VectorFunction::Part> parts(const model::Problem& problem,
                                               const model::Coordinates& coordinates) {
  model::Coordinates cube(problem.definition, model::Space::unit_cube);
  std::vector<model::VectorFunction::Part> all =
      for_each_parameter(problem, [&](std::size_t i) { return cube(coordinates.inverse(i)); });
  std::vector<graph::Addend> broken = breaches(problem.definition);
  for (graph::Addend& addend : broken) addend.value = cube(addend.value);
  all.push_back({total(*problem.definition.graph, broken)});
  return all;
}

}  // namespace

PriorDraws::PriorDraws(const model::Problem& problem, const model::Coordinates& coordinates,
                       std::uint64_t seed, double wanted_error, const Workers& workers)
    : dimension_(static_cast<Index>(problem.dimension())),
      from_cube_(problem, parts(problem, coordinates), workers) {
  const std::vector<graph::Addend> conditions = breaches(problem.definition);
  if (conditions.empty()) return;
  auto cost = static_cast<double>(dimension_);
  for (const graph::Addend& condition : conditions) {
    cost += 0.02 * static_cast<double>(problem.rows_of(condition.plate).count);
  }
  sampling::Random random(seed, sampling::Purpose::prior_mass);
  double tried = 0;
  double kept = 0;
  do {
    tried += batch;
    kept += static_cast<double>((unrestricted(batch, random).row(dimension_).array() == 0).count());
    log_share_error_ = std::sqrt((1 - kept / tried) / kept);
  } while ((log_share_error_ > wanted_error || kept < fewest_kept) && tried * cost < most_numbers);
  if (kept < fewest_kept) {
    throw Error(fmt::format(
        "require keeps only {} of {} draws from the priors, too few to work with. Write its "
        "conditions into the priors, as in truncated(normal(0, 1), low=5) or b ~ uniform(a, 10).",
        kept, tried));
  }
  log_share_ = std::log(kept / tried);
}

sampling::Matrix PriorDraws::unrestricted(Index count, sampling::Random& random) const {
  std::vector<double> cube(static_cast<std::size_t>(count * dimension_));
  std::ranges::generate(cube, [&] { return random.uniform(); });
  const std::scoped_lock lock(mutex_);
  return sampling::Matrix::Map(from_cube_(cube).data(), dimension_ + 1, count);
}

sampling::Points PriorDraws::draw(Index count, sampling::Random& random) const {
  sampling::Points points(count, dimension_);
  for (Index found = 0; found < count;) {
    const double expected = static_cast<double>(count - found) * std::exp(-log_share_);
    const sampling::Matrix tried =
        unrestricted(std::min(static_cast<Index>(expected), batch), random);
    for (const auto& candidate : tried.colwise()) {
      if (candidate[dimension_] == 0 && found < count) {
        points.row(found++) = candidate.head(dimension_);
      }
    }
  }
  return points;
}

}  // namespace inlier::fitting
