#include "model/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "model/dependencies.hpp"
#include "model/process_plan.hpp"
#include "model/row_probe.hpp"
#include "model/rules.hpp"
#include "support/text.hpp"

namespace inlier::model {
namespace {

using graph::Op;

// The innermost expression that the user wrote on the way down to the source of a NaN or infinity.
Expr origin(const Definition& definition, const RowProbe& probe, Expr expression) {
  Expr written;
  while (expression) {
    if (definition.written_at.contains(expression.id())) written = expression;
    Expr next;
    for (std::size_t i = expression.node().inputs().size(); i-- > 0;) {
      const bool untaken =
          expression.op() == Op::where && i == (probe[expression.operand(0)] != 0 ? 2UZ : 1UZ);
      if (!untaken && !std::isfinite(probe[expression.operand(i)])) next = expression.operand(i);
    }
    expression = next;
  }
  return written;
}

struct Place {
  const Problem& problem;
  std::size_t row = 0;
  std::span<const double> parameters;
};

std::string circumstances(const Place& place, std::span<const Expr> expressions) {
  const Problem& problem = place.problem;
  const Dependencies reads = dependencies(problem.definition, expressions);
  std::string text;
  std::vector<std::string> cells;
  for (const std::size_t index : table_columns(problem.definition, reads)) {
    const Column& column = problem.table.column(index);
    cells.push_back(fmt::format("column {} is {}", column.name, column.label(place.row)));
  }
  if (std::ranges::any_of(expressions, [](Expr e) { return e.varies(graph::by_row); })) {
    text += fmt::format("\n  in {}{}{}", problem.table.place(place.row),
                        cells.empty() ? "" : ", where ", listed(cells));
  }
  std::vector<std::string> values;
  for (const std::size_t index : reads.unknowns) {
    const Unknown& unknown = problem.definition.unknowns[index];
    const simd::Data& data = problem.binding.data;
    const std::size_t at =
        unknown.is_vector() ? data.indices[index][place.row] : data.coordinates[index];
    values.push_back(fmt::format("{}{} = {:.6g}", unknown.name,
                                 unknown.is_vector() || unknown.element ? "[…]" : "",
                                 place.parameters[at]));
  }
  return values.empty() ? text : text + "\n  with " + listed(values);
}

std::string describe(const Place& place, const RowProbe& probe, const Requirement& requirement,
                     std::span<const Expr> context) {
  const Definition& definition = place.problem.definition;
  const double value = probe[requirement.value];
  const Expr source = std::isfinite(value) ? Expr() : origin(definition, probe, requirement.value);
  if (!source) {
    return definition.source.annotate(requirement.span, complaint(requirement, value)) +
           circumstances(place, context);
  }
  const Span span = definition.written_at.at(source.id());
  const std::string message = fmt::format("{} is {}", in_quotes(definition.source.excerpt(span)),
                                          std::isnan(probe[source]) ? "not a number" : "infinite");
  return definition.source.annotate(span, message) + circumstances(place, context);
}

void refuse_infinite_cells(const Problem& problem, const Observation& observation) {
  const simd::Rows rows = problem.rows_of(observation.plate);
  for (const std::size_t source : dependencies(problem.definition, observation.terms).sources) {
    for (std::size_t i = 0; i < rows.count; ++i) {
      if (!std::isinf(problem.binding.data.columns[source][rows[i]])) continue;
      throw Error(fmt::format(
          "{}, column {}: the value is infinite. Write NA to leave the row out.",
          problem.table.place(rows[i]),
          in_quotes(problem.table.column(problem.definition.columns[source].column).name)));
    }
  }
}

}  // namespace

void check_data(const Problem& problem) {
  for (const Observation& observation : problem.definition.observations) {
    if (!observation.processes.empty()) ProcessPlan::of(problem, observation);
    refuse_infinite_cells(problem, observation);
  }
  for (const Factor* factor : problem.definition.factors()) {
    const simd::Rows rows = problem.rows_of(factor->plate);
    for (const Requirement& requirement : factor->requirements) {
      if (requirement.value.varies(graph::by_parameter)) continue;
      const std::span value(&requirement.value, 1);
      RowProbe probe(*problem.definition.graph, value, problem.binding.data);
      for (std::size_t i = 0; i < rows.count; ++i) {
        probe.move_to(rows[i]);
        if (!satisfies(requirement.rule, probe[requirement.value])) {
          throw Error(describe({problem, rows[i]}, probe, requirement, value));
        }
      }
    }
  }
}

std::optional<std::string> explain_density(const Problem& problem,
                                           std::span<const double> parameters, Checked checked) {
  for (const Factor* whole : problem.definition.factors()) {
    Factor factor = *whole;
    if (checked == Checked::arguments) factor.terms.clear();
    const simd::Rows rows = problem.rows_of(factor.plate);
    const std::vector<Expr> expressions = expressions_of(factor);
    RowProbe probe(*problem.definition.graph, expressions, problem.binding.data, parameters);
    for (std::size_t i = 0; i < rows.count; ++i) {
      probe.move_to(rows[i]);
      const Place place{problem, rows[i], parameters};
      for (const Requirement& requirement : factor.requirements) {
        if (!satisfies(requirement.rule, probe[requirement.value])) {
          return describe(place, probe, requirement, expressions);
        }
      }
      if (std::ranges::all_of(factor.terms,
                              [&](Expr term) { return std::isfinite(probe[term]); })) {
        continue;
      }
      return problem.definition.source.annotate(factor.span, "this has no finite density") +
             circumstances(place, expressions);
    }
  }
  return std::nullopt;
}

}  // namespace inlier::model
