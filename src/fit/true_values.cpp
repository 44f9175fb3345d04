#include "fit/true_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/reporter.hpp"
#include "inlier/error.hpp"
#include "model/density.hpp"
#include "model/extended_data.hpp"
#include "model/faults.hpp"
#include "model/row_probe.hpp"
#include "support/text.hpp"

namespace inlier::fitting {
namespace {

constexpr std::size_t most_numbers_tried = 10'000'000;

// NaN for those that are left to their priors.
std::vector<double> given_values(const model::Problem& problem, const NamedValues& set,
                                 const NamedValues& otherwise) {
  const std::vector<Estimate> named = named_estimates(problem);
  const std::span parameters = std::span(named).first(problem.dimension());
  std::vector<double> values(parameters.size(), Estimate::unknown);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (otherwise.contains(parameters[i].name)) values[i] = otherwise.at(parameters[i].name);
  }
  // A vector's name sorts before those of its elements, which so have the last word.
  for (const auto& [written, value] : set) {
    std::string name = written;
    std::erase(name, '"');
    if (!std::isfinite(value)) throw Error(fmt::format("{} is set to {}", in_quotes(name), value));
    bool found = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (parameters[i].name != name && (name.empty() || parameters[i].vector != name)) continue;
      values[i] = value;
      found = true;
    }
    if (found) continue;
    std::vector<std::string> names;
    for (const Estimate& parameter : parameters) names.push_back(parameter.name);
    throw Error(fmt::format("there is no parameter {} to set.{} The parameters are {}.",
                            in_quotes(name), suggestion(name, names),
                            names.empty() ? "none" : listed(names)));
  }
  return values;
}

class Ancestry {
 public:
  Ancestry(const model::Problem& problem, std::vector<double> given)
      : problem_(problem),
        given_(std::move(given)),
        extended_(problem),
        position_(given_.size() + 2) {
    const model::Definition& definition = problem.definition;
    const graph::Expr uniform = extended_.add_parameter(given_.size() + 1);
    // The unknowns come after all that their priors read.
    for (const model::Unknown& unknown : definition.unknowns) {
      if (unknown.element) continue;
      graph::Expr draw;
      for (const auto& [condition, prior] : unknown.cases) {
        const graph::Expr own =
            prior->proper() ? prior->draw(uniform) : uniform.constant(Estimate::unknown);
        draw = draw ? where(condition, own, draw) : own;
      }
      steps_.push_back({&unknown, draw, probe_for(draw)});
    }
    for (const graph::Addend& breach : breaches(definition))
      conditions_.emplace_back(breach, probe_for(breach.value));
  }

  /// False if the draw breaks a `require`.
  bool draw(sampling::Random& random) {
    std::ranges::copy(given_, position_.begin());
    std::vector<std::string> lacking;
    for (auto& [unknown, value, probe] : steps_) {
      const simd::Rows rows = problem_.rows_of(unknown->plate);
      const std::size_t index = unknown->leaf.node().index;
      for (std::size_t i = 0; i < rows.count; ++i) {
        double& own = position_[unknown->is_vector() ? extended_.data.indices[index][rows[i]]
                                                     : extended_.data.coordinates[index]];
        position_.back() = random.uniform();
        if (!std::isnan(own)) continue;
        probe.move_to(rows[i]);
        own = probe[value];
        if (std::isnan(own) && unknown->has_flat_case() &&
            !std::ranges::contains(lacking, unknown->name)) {
          lacking.push_back(unknown->name);
        }
      }
    }
    if (!lacking.empty()) {
      throw Error(fmt::format(
          "there is no value to simulate with for {}. Give {} a proper prior, or a value, as in "
          "--set {}=1.",
          listed(lacking), lacking.size() == 1 ? "it" : "each", printable(lacking.front())));
    }
    for (auto& [breach, probe] : conditions_) {
      const simd::Rows rows = problem_.rows_of(breach.plate);
      for (std::size_t i = 0; i < rows.count; ++i) {
        probe.move_to(rows[i]);
        if (probe[breach.value] != 0) return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::span<const double> values() const {
    return std::span(position_).first(given_.size());
  }

 private:
  struct Step {
    const model::Unknown* unknown;
    graph::Expr value;
    model::RowProbe probe;
  };

  [[nodiscard]] model::RowProbe probe_for(graph::Expr value) const {
    return {value.graph(), std::span(&value, 1), extended_.data, position_};
  }

  const model::Problem& problem_;
  std::vector<double> given_;
  model::ExtendedData extended_;
  std::vector<double> position_;  ///< After the parameters, a gap and a uniform number.
  std::vector<Step> steps_;
  std::vector<std::pair<graph::Addend, model::RowProbe>> conditions_;
};

}  // namespace

std::vector<double> true_values(const model::Problem& problem, const NamedValues& set,
                                const NamedValues& otherwise, sampling::Random& random,
                                const Workers& workers) {
  std::vector<double> given = given_values(problem, set, otherwise);
  const bool all_given =
      std::ranges::none_of(given, [](double value) { return std::isnan(value); });
  const std::size_t most_tries = all_given ? 1 : most_numbers_tried / (10 + given.size());
  Ancestry ancestry(problem, std::move(given));
  bool holds = false;
  for (std::size_t i = 0; i < most_tries && !holds; ++i) {
    workers.stop_if_interrupted();
    holds = ancestry.draw(random);
  }
  if (const auto fault = explain_density(problem, ancestry.values(), model::Checked::arguments)) {
    throw Error("the model cannot be simulated at these values:\n" + *fault);
  }
  if (!holds) throw Error("require allows none of the values that were set or drawn");
  return {std::from_range, ancestry.values()};
}

}  // namespace inlier::fitting
