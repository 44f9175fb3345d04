#include "defaults/weights.hpp"

#include <fmt/format.h>

#include "defaults/formula.hpp"
#include "inlier/error.hpp"
#include "model/dependencies.hpp"
#include "support/text.hpp"

namespace inlier::defaults {

void apply_weights(const std::string& law, const model::Problem& problem, Noise& noise) {
  std::string plain = lower_case(law);
  std::erase(plain, ' ');
  if (!std::ranges::contains(std::array{"1", "1/x", "1/x^2", "1/y", "1/y^2"}, plain)) {
    throw Error(
        fmt::format("--weights is {}, but must be 1/y, 1/y^2, 1/x, 1/x^2 or 1", in_quotes(law)));
  }
  const model::Definition& definition = problem.definition;
  const model::Observation& observation = definition.observations[noise.observation];
  if (noise.error) {
    throw Error(fmt::format(
        "--weights and the error of {} both weigh the rows. Drop --weights, or add --yerr none.",
        in_quotes(observation.name)));
  }
  if (plain == "1") return;
  Noise::Growth& growth =
      noise.growth.emplace(Noise::Growth{.power = plain.ends_with('2') ? 1 : 0.5});
  if (plain.contains('y')) {
    if (observation.processes.empty()) return;
    throw Error(
        fmt::format("--weights {} cannot follow a curve that holds a Gaussian process", plain));
  }

  std::set<std::size_t> inputs =
      dependencies(definition, observation.whole_curve().expressions()).sources;
  std::erase_if(inputs, [&](std::size_t i) {
    return definition.columns[i].kind != model::ColumnSource::Kind::numbers;
  });
  if (inputs.size() != 1) {
    throw Error(
        fmt::format("--weights {} needs a curve with one input, and this has {}. Write the noise "
                    "out, as in robust(s*x).",
                    plain, inputs.size()));
  }
  const graph::Expr input = definition.graph->leaf(graph::Op::column, *inputs.begin());
  const simd::Rows rows = problem.rows_of(observation.plate);
  const rough::Array sizes = rough::values_at(problem, input, rows).abs();
  growth.level = formula(input, definition, problem.table).value_or("");
  if (Eigen::Index smallest = 0; sizes.minCoeff(&smallest) == 0) {
    throw Error(
        fmt::format("{0}: {1} is 0, where --weights {2} is infinite. To leave such rows out, add "
                    "--where '{1} != 0'.",
                    problem.table.place(rows[static_cast<std::size_t>(smallest)]),
                    printable(growth.level), plain));
  }
  growth.typical = rough::median(sizes);
}

}  // namespace inlier::defaults
