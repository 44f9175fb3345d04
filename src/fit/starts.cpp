#include "fit/starts.hpp"

#include <algorithm>
#include <cmath>

#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "model/faults.hpp"
#include "model/row_probe.hpp"
#include "rough/periodogram.hpp"

namespace inlier::fitting {
namespace {

using sampling::candidates_per_start;
using sampling::Matrix;

// The extremes of this many prior draws bound a periodogram.
constexpr std::size_t draws_for_range = 512;
constexpr std::size_t most_periodograms = 8;

std::vector<model::VectorFunction::Part> prior_transform(const model::Problem& problem) {
  model::Coordinates cube(problem.definition, model::Space::unit_cube);
  return for_each_parameter(
      problem, [&](std::size_t i) { return cube(problem.definition.unknowns[i].leaf); });
}

}  // namespace

Starts::Starts(const model::Problem& problem, const model::Coordinates& coordinates,
               std::uint64_t seed, const Workers& workers)
    : problem_(problem),
      workers_(workers),
      from_cube_(problem, prior_transform(problem), workers),
      to_coordinates_(coordinates_of_parameters(problem, coordinates, workers)),
      subset_fit_(problem),
      oscillations_(oscillations(problem.definition)),
      random_(seed, sampling::Purpose::starts) {}

double Starts::random_cell(bool observed) {
  const model::Definition& definition = problem_.definition;
  if (definition.observations.empty()) return 1;
  const simd::Data& data = problem_.binding.data;
  const model::Observation& observation =
      definition.observations[random_() % definition.observations.size()];
  const simd::Rows rows = problem_.rows_of(observation.plate);
  const std::size_t row = rows[random_() % rows.count];
  if (!observed) return data.columns[random_() % data.columns.size()][row];
  model::RowProbe probe(*definition.graph, std::span(&observation.observed, 1), data);
  probe.move_to(row);
  return probe[observation.observed];
}

// A parameter's units are usually those of y, of some x, of y/x or of 1/x, or none.
double Starts::guess() {
  const double sign = random_.uniform() < 0.25 ? -1 : 1;
  const double factor = sign * std::pow(10, 2.5 * random_.uniform() - 2);
  switch (random_() % 8) {
    case 0: return random_cell(true);
    case 1: return random_cell(false);
    case 2: return factor * random_cell(true);
    case 3: return factor * random_cell(false);
    case 4: return factor * random_cell(true) / random_cell(false);
    case 5: return 10 * factor / random_cell(false);
    case 6: return std::pow(10 * factor, 3);
    default: return 3 * factor;
  }
}

void Starts::guess_most(std::span<double> parameters) {
  for (const model::Block& block : problem_.binding.blocks) {
    if (random_.uniform() < 0.75) {
      std::ranges::fill(parameters.subspan(block.first, block.size), guess());
    }
  }
}

std::vector<double> Starts::draw_parameters(std::size_t count) {
  std::vector<double> cube;
  cube.reserve(count * problem_.dimension());
  for (std::size_t draw = 0; draw < count; ++draw) {
    for (const model::Block& block : problem_.binding.blocks) {
      if (problem_.definition.unknowns[block.unknown].has_improper_case()) {
        cube.insert(cube.end(), block.size, guess());
      } else {
        std::generate_n(std::back_inserter(cube), block.size, [&] { return random_.uniform(); });
      }
    }
  }
  return from_cube_(cube);
}

// A value outside its parameter's range gives way to the coordinate in `otherwise`.
Matrix Starts::to_coordinates(std::span<const double> parameters, const Matrix& otherwise) {
  const std::vector<double> values = to_coordinates_(parameters);
  const auto coordinates = Matrix::Map(values.data(), otherwise.rows(), otherwise.cols());
  return coordinates.array().isFinite().select(coordinates, otherwise);
}

Matrix Starts::prior_draws(std::size_t count) {
  const Matrix inside =
      Matrix::NullaryExpr(static_cast<Eigen::Index>(problem_.dimension()),
                          static_cast<Eigen::Index>(count), [&] { return random_.normal(); });
  return to_coordinates(draw_parameters(count), inside);
}

Matrix Starts::candidates(std::size_t count) {
  const std::size_t dimension = problem_.dimension();
  std::vector<double> parameters = draw_parameters(count);
  Matrix otherwise = prior_draws(count);
  std::vector<double> shared;
  for (std::size_t draw = 0; draw < count; ++draw) {
    const std::size_t group = draw / candidates_per_start;
    const std::size_t leader = group * candidates_per_start;
    const std::span values = std::span(parameters).subspan(draw * dimension, dimension);
    const bool on_subset = subset_fit_.applies() && group % 8 > 1;
    if (on_subset && draw != leader) {
      // A group shares its noise, so that its curves alone are compared.
      std::ranges::copy(shared, values.begin());
      otherwise.col(static_cast<Eigen::Index>(draw)) =
          otherwise.col(static_cast<Eigen::Index>(leader));
    } else if (group % 2 == 1 && (!on_subset || group % 4 == 3)) {
      guess_most(values);
    }
    if (draw == leader) shared.assign(values.begin(), values.end());
    if (on_subset) subset_fit_.apply(values, random_);
  }
  return to_coordinates(parameters, otherwise);
}

sampling::Proposal Starts::around(const Guide::Start& start) {
  const std::size_t dimension = problem_.dimension();
  const auto with_curves = [&](std::vector<double> all, std::span<const double> known) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!std::isnan(known[i % dimension])) all[i] = known[i % dimension];
    }
    return all;
  };
  const std::size_t count = 3 * candidates_per_start;
  std::vector<double> drawn = draw_parameters(count);
  const auto dense = static_cast<Eigen::Index>(problem_.binding.dense_size);
  sampling::Proposal proposal{
      .candidates = to_coordinates(with_curves(drawn, start.parameters), prior_draws(count)),
      .axes = Matrix::Zero(dense, dense)};
  drawn.resize(dimension);
  for (const auto& [coordinate, ends, reach] : start.axes) {
    const auto place = [&](const std::vector<double>& end) {
      return sampling::Vector(
          sampling::Vector::Map(to_coordinates_(with_curves(drawn, end)).data(), dense));
    };
    const sampling::Vector axis = (place(ends[1]) - place(ends[0])) / (2 * reach);
    if (coordinate >= problem_.binding.dense_size || !axis.allFinite()) {
      return {proposal.candidates};
    }
    proposal.axes.col(static_cast<Eigen::Index>(coordinate)) = axis;
  }
  return proposal;
}

std::vector<sampling::Proposal> Starts::at_periods(std::span<const double> parameters,
                                                   bool of_residuals) {
  const std::size_t dimension = problem_.dimension();
  const std::vector<double> drawn = draw_parameters(draws_for_range);
  const std::vector<std::uint32_t>& coordinate_of = problem_.binding.data.coordinates;
  std::vector<sampling::Proposal> groups;
  const auto add_group = [&](const model::Oscillation& oscillation, std::size_t frequency,
                             double peak) {
    std::vector<double> all;
    for (std::size_t member = 0; member < candidates_per_start; ++member) {
      all.append_range(parameters);
      const std::span values = std::span(all).last(dimension);
      const std::span others =
          std::span(drawn).subspan(random_() % draws_for_range * dimension, dimension);
      // The last few also redraw some other parameters, such as an amplitude that has shrunk away.
      for (std::size_t i = 0; member >= 6 && i < problem_.binding.dense_size; ++i) {
        if (random_.uniform() < 0.3) values[i] = others[i];
      }
      for (const std::size_t phase : oscillation.phases) {
        values[coordinate_of[phase]] = others[coordinate_of[phase]];
      }
      values[frequency] = peak;
    }
    groups.push_back({to_coordinates(all, prior_draws(candidates_per_start)), frequency});
  };
  std::size_t made = 0;
  for (const model::Oscillation& oscillation : oscillations_) {
    const model::Observation& observation =
        problem_.definition.observations[oscillation.observation];
    const graph::Expr signal =
        of_residuals ? observation.observed - observation.location() : observation.observed;
    const simd::Rows rows = problem_.rows_of(observation.plate);
    model::RowProbe probe(*problem_.definition.graph, std::span(&signal, 1), problem_.binding.data,
                          parameters);
    const auto signal_at = [&](std::size_t i) {
      probe.move_to(rows[i]);
      return probe[signal];
    };
    for (const std::size_t unknown : oscillation.frequencies) {
      if (++made > most_periodograms) break;
      const std::size_t at = coordinate_of[unknown];
      std::vector<double> range(draws_for_range);
      for (std::size_t i = 0; i < range.size(); ++i) range[i] = drawn[i * dimension + at];
      const rough::Periodogram found = rough::periodogram(problem_,
                                                          {oscillation.argument,
                                                           at,
                                                           {parameters.begin(), parameters.end()},
                                                           std::move(range),
                                                           rows,
                                                           signal_at},
                                                          random_, workers_);
      covered_all_periods_ = covered_all_periods_ && found.complete;
      for (const double peak : found.peaks) add_group(oscillation, at, peak);
    }
  }
  return groups;
}

void fail_as_nowhere_finite(const model::Problem& problem, std::span<const double> parameters) {
  throw Error("the density is not finite at any values tried for the parameters. For example:\n" +
              explain_density(problem, parameters)
                  .value_or(problem.function != nullptr
                                ? "the likelihood function gives NaN or minus infinity."
                                : "its gradient overflows. Put the data in units nearer to 1."));
}

}  // namespace inlier::fitting
