#include "fit/elements.hpp"

#include <algorithm>

#include "model/density.hpp"
#include "model/dependencies.hpp"
#include "model/vector_function.hpp"

namespace inlier::fitting {
namespace {

using sampling::as_span;
using sampling::Vector;
using Part = model::VectorFunction::Part;

// A larger group is very seldom split evenly, and this many of its rows sample both sides.
constexpr std::size_t rows_tried = 8;
constexpr int newton_steps = 3;
constexpr double apart_in_widths = 4;
constexpr double least_gain = -7;
constexpr double clear_gain = 0.5;

bool has_heavy_tails(const model::Observation& observation) {
  const std::optional<graph::ScaledNormal> form = observation.noise->scaled_normal();
  return (form && form->variance_factor) || observation.is_mixture();
}

bool reads(const model::Definition& definition, graph::Expr expression, std::size_t unknown) {
  return dependencies(definition, std::span(&expression, 1)).unknowns.contains(unknown);
}

std::vector<Part> terms_reading(const model::Definition& definition,
                                model::Coordinates& coordinates, std::size_t unknown) {
  const model::DensityParts all = density_parts(definition, coordinates);
  std::vector<Part> parts;
  for (const auto* addends : {&all.log_prior, &all.log_jacobian, &all.log_likelihood}) {
    for (const graph::Addend& addend : *addends) {
      if (addend.plate && reads(definition, addend.value, unknown)) {
        parts.push_back({addend.value, addend.plate});
      }
    }
  }
  return parts;
}

class ElementScan {
 public:
  ElementScan(const model::Problem& problem, model::Coordinates& coordinates,
              const model::Observation& observation, const model::Block& block,
              const Workers& workers)
      : problem_(problem),
        index_(problem.binding.data.indices[block.unknown]),
        terms_(terms_reading(problem.definition, coordinates, block.unknown)),
        densities_(problem, terms_, workers),
        residuals_(
            problem,
            {{coordinates(observation.observed - observation.location()), observation.plate}},
            workers) {
    const simd::Rows rows = problem.rows_of(observation.plate);
    std::vector<std::size_t> seen(problem.dimension());
    for (std::size_t i = 0; i < rows.count; ++i) {
      const std::uint32_t coordinate = index_[rows[i]];
      if (seen[coordinate] < rows_tried) trials_.at(seen[coordinate]++).push_back({coordinate, i});
    }
  }

  void add_alternatives(const sampling::Whitening& peak, std::vector<Alternative>& found) {
    const Vector widths = peak.root.widths();
    const Vector at_peak = conditional_densities(peak.centre);
    std::vector<std::vector<double>> shifts(problem_.dimension(), std::vector{0.0});
    for (const std::vector<Target>& trial : trials_) {
      const Vector moved = meeting(trial, peak.centre, widths);
      const Vector gains = conditional_densities(moved) - at_peak;
      for (const Target& target : trial) {
        const Eigen::Index i = target.coordinate;
        const double shift = moved[i] - peak.centre[i];
        const auto far_from = [&](double known) {
          return std::abs(shift - known) > apart_in_widths * widths[i];
        };
        // An element that follows none of its rows is so wide that nothing is far from it.
        const bool elsewhere =
            gains[i] > clear_gain || std::ranges::all_of(shifts[target.coordinate], far_from);
        if (gains[i] > least_gain && elsewhere) {
          shifts[target.coordinate].push_back(shift);
          found.push_back({i, shift, gains[i]});
        }
      }
    }
  }

 private:
  struct Target {
    std::uint32_t coordinate = 0;
    std::size_t row = 0;  ///< Within the observation's plate.
  };

  // The terms that hold each coordinate, summed.
  Vector conditional_densities(const Vector& position) {
    const std::vector<double> values = densities_(as_span(position));
    Vector sums = Vector::Zero(position.size());
    auto value = values.begin();
    for (const Part& term : terms_) {
      const simd::Rows rows = problem_.rows_of(term.plate);
      for (std::size_t i = 0; i < rows.count; ++i) sums[index_[rows[i]]] += *value++;
    }
    return sums;
  }

  Vector meeting(const std::vector<Target>& trial, Vector position, const Vector& widths) {
    for (int step = 0; step < newton_steps && !trial.empty(); ++step) {
      Vector nudged = position;
      for (const Target& target : trial) {
        nudged[target.coordinate] += 0.01 * widths[target.coordinate];
      }
      const std::vector<double> here = residuals_(as_span(position));
      const std::vector<double> there = residuals_(as_span(nudged));
      for (const auto& [i, row] : trial) {
        position[i] -= 0.01 * widths[i] * here[row] / (there[row] - here[row]);
      }
    }
    return position;
  }

  const model::Problem& problem_;
  std::span<const std::uint32_t> index_;
  std::vector<Part> terms_;
  model::VectorFunction densities_;
  model::VectorFunction residuals_;
  std::array<std::vector<Target>, rows_tried>
      trials_;  ///< The nth row of every element that has one.
};

}  // namespace

std::vector<Alternative> element_alternatives(const model::Problem& problem,
                                              model::Coordinates& coordinates,
                                              const sampling::Whitening& peak,
                                              const Workers& workers) {
  const model::Definition& definition = problem.definition;
  std::vector<Alternative> found;
  for (const model::Block& block : problem.binding.blocks) {
    if (!definition.unknowns[block.unknown].is_vector()) continue;
    for (const model::Observation& observation : definition.observations) {
      if (has_heavy_tails(observation) &&
          reads(definition, observation.location(), block.unknown)) {
        ElementScan(problem, coordinates, observation, block, workers)
            .add_alternatives(peak, found);
      }
    }
  }
  return found;
}

sampling::Matrix improved_by(const std::vector<Alternative>& alternatives, const Vector& peak) {
  Vector position = peak;
  Vector gains = Vector::Constant(peak.size(), clear_gain);
  for (const auto& [i, shift, gain] : alternatives) {
    if (gain <= gains[i]) continue;
    gains[i] = gain;
    position[i] = peak[i] + shift;
  }
  return position == peak ? sampling::Matrix() : sampling::Matrix(position);
}

}  // namespace inlier::fitting
