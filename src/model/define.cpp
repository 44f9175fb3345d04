#include "model/define.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph/combined.hpp"
#include "graph/slopes.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/angles.hpp"
#include "model/dependencies.hpp"
#include "model/expressions.hpp"
#include "model/likelihood.hpp"
#include "model/measured.hpp"
#include "model/operators.hpp"
#include "model/processes.hpp"
#include "model/restrictions.hpp"
#include "model/shape_values.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::model {
namespace {

using graph::by_parameter;
using graph::by_row;
using language::Node;
using language::Statement;

bool any_varies(std::span<const Expr> expressions, graph::Variation how) {
  return std::ranges::any_of(expressions, [&](Expr expression) { return expression.varies(how); });
}

// A cell such as <0.3 is a limit on the left side, and has no meaning in the curve.
void add_limit_cells(Definition& definition, Expressions& expressions, const Table& table,
                     Observation& observation) {
  const auto sources_of = [&](std::span<const Expr> parts) {
    return dependencies(definition, parts).sources;
  };
  const std::set<std::size_t> inputs = sources_of(observation.whole_curve().expressions());
  std::set<std::size_t> all = sources_of(std::span(&observation.observed, 1));
  // The noise may read the left side's columns, as the error of a logarithm does.
  const std::set<std::size_t> on_left = table_columns(definition, {all});
  std::ranges::copy_if(
      sources_of(observation.good_noise_expressions()), std::inserter(all, all.end()),
      [&](std::size_t index) { return !on_left.contains(definition.columns[index].column); });
  all.insert(inputs.begin(), inputs.end());
  for (const std::size_t index : all) {
    const ColumnSource source = definition.columns[index];
    if (source.kind != ColumnSource::Kind::numbers || source.column == row_number ||
        !table::has_limits(table.column(source.column))) {
      continue;
    }
    const Expr side = expressions.limit_side(source.column);
    const Expr zero = side.constant(0);
    const Expr rise = slope(observation.observed, definition.graph->leaf(graph::Op::column, index));
    if (rise.number() != 0 && !inputs.contains(index)) {
      observation.limits.include({less(chain(side, rise), zero), less(zero, chain(side, rise))});
      if (observation.noise->discrete()) {
        observation.to_inclusive = less(zero.constant(1), abs(side)) *
                                   (observation.limits.lower - observation.limits.upper);
      }
    } else {
      observation.requirements.push_back({equal(side, zero), Rule::holds,
                                          "this is only a limit, which only the left of ~ may be",
                                          source.span});
    }
  }
}

void add_observation(Definition& definition, Expressions& expressions, const Table& table,
                     const Statement& statement) {
  const language::Source& source = definition.source;
  const Node& left = statement.left;
  Observation observation;
  observation.span = statement.span;
  observation.plate = definition.observations.size();
  observation.name = left.kind == Node::Kind::name ? left.word : language::print(left);
  observation.observed = expressions.number(left);
  if (observation.observed.varies(by_parameter) || !observation.observed.varies(by_row)) {
    source.fail(left.span,
                "the left of ~ is one parameter, or is made of columns with no parameter");
  }
  if (std::ranges::contains(definition.observations, observation.observed,
                            &Observation::observed)) {
    source.fail(left.span, in_quotes(observation.name) + " is given a distribution twice");
  }
  Value right = expressions.value(statement.right);
  observation.processes = take_processes(definition, statement.right, right);
  if (!as_distribution(source, statement.right, right)->proper()) {
    source.fail(statement.right.span,
                in_quotes(observation.name) +
                    " is in the table, and flat() is only a prior. If it is meant as a "
                    "parameter, choose another name.");
  }
  const auto [curve, noise] = graph::split_curve(right.distribution);
  observation.curve = curve;
  observation.noise = noise;
  observation.requirements = std::move(right.requirements);
  observation.limits = right.limits;
  observation.weight = right.weight;
  if (right.weight != 1 && !observation.processes.empty()) {
    source.fail(statement.right.span, "tempered(…) cannot go with a Gaussian process");
  }
  if (const auto inputs = measurements_in(definition, std::span(&observation.observed, 1));
      !inputs.empty()) {
    source.fail(inputs.front().span, "measured(…) is for inputs; the error of y goes in the noise");
  }
  add_limit_cells(definition, expressions, table, observation);
  lower_likelihood(definition, observation, left.span);
  definition.observations.push_back(std::move(observation));
}

void add_definition(Definition& definition, Expressions& expressions, const Statement& statement) {
  const Value value = expressions.declared(statement.left);
  const Grouping grouping = expressions.grouping(statement.left);
  if (!value.number) return;
  definition.terms.push_back({statement.left.word, value.number, value.processes});
  if (value.processes.empty() && (!grouping.empty() || !value.number.varies(by_row))) {
    definition.quantities.push_back({statement.left.word, statement.span, value.number, grouping});
  }
}

void add_known_outliers(Definition& definition, Expressions& expressions,
                        const Statement& statement) {
  const Expr marked = truth(expressions.number(statement.right));
  if (marked.varies(by_parameter)) {
    definition.source.fail(
        statement.right.span,
        "known_outliers picks rows by their columns; it cannot hold a parameter");
  }
  definition.known_outlier =
      definition.known_outlier ? max(definition.known_outlier, marked) : marked;
}

void assign_plates(Definition& definition) {
  std::vector<std::vector<std::size_t>> users(definition.unknowns.size());
  for (const Observation& observation : definition.observations) {
    for (const std::size_t unknown :
         needs_of_row(definition, expressions_of(observation)).unknowns) {
      users[unknown].push_back(definition.plates);
    }
    ++definition.plates;
  }
  for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
    Unknown& unknown = definition.unknowns[i];
    // One per row of a single observation: the prior shares that loop, and so its transform.
    const bool shares = unknown.grouping == Grouping{row_number} && users[i].size() == 1;
    if (unknown.is_vector()) {
      unknown.plate = shares ? users[i].front() : definition.plates++;
    } else if (any_varies(expressions_of(unknown), by_row)) {
      definition.source.fail(
          unknown.span,
          fmt::format("{0} is not a column, and one parameter cannot have a prior that differs "
                      "by row. For one per row, write {1}[row].",
                      in_quotes(unknown.name), language::print_name(unknown.name)));
    }
  }
  for (Factor& wall : definition.walls) {
    if (any_varies(wall.terms, by_row)) wall.plate = definition.plates++;
  }
  for (Quantity& quantity : definition.quantities) {
    if (!quantity.grouping.empty()) quantity.plate = definition.plates++;
  }
}

void refuse_fixed_observations(const Definition& definition) {
  for (const Observation& observation : definition.observations) {
    if (any_varies(observation.terms, by_parameter) ||
        any_varies(gp::expressions_of(observation.processes), by_parameter)) {
      continue;
    }
    definition.source.fail(
        observation.span,
        in_quotes(observation.name) +
            " is in the table, so this line describes data, yet it holds no parameter. "
            "If it is meant as a prior, give the parameter another name.");
  }
}

// They hold only stand-ins, which need not suit their distributions.
void forget_left_sides(Definition& definition) {
  for (Observation& observation : definition.observations) {
    std::erase_if(observation.requirements, [&](const Requirement& requirement) {
      return reads(requirement.value, observation.observed);
    });
  }
}

void check_priors(const Definition& definition) {
  if (definition.unknowns.empty()) throw Error(definition.source.name + " gives no prior");
  if (!definition.columns.empty() ||
      std::ranges::any_of(definition.unknowns, &Unknown::is_vector)) {
    throw Error(definition.source.name + " uses row, but a likelihood function has no rows");
  }
}

}  // namespace

Definition define(const language::Syntax& syntax, const Table& table, Contents contents) {
  Definition definition{.source = syntax.source};
  const Names names(syntax, table, contents);
  Expressions expressions(names, table, definition);
  for (const Statement& statement : syntax.statements) {
    if (names.is_prior(statement)) {
      expressions.declared(statement.left);
    } else if (statement.kind == Statement::Kind::distributed) {
      add_observation(definition, expressions, table, statement);
    } else if (statement.kind == Statement::Kind::definition) {
      add_definition(definition, expressions, statement);
    } else if (statement.kind == Statement::Kind::known_outliers) {
      add_known_outliers(definition, expressions, statement);
    } else if (statement.kind == Statement::Kind::require) {
      for (const Expr condition : expressions.conjuncts(statement.right)) {
        restrict(definition, condition, statement.right.span);
      }
    }
  }
  if (contents == Contents::priors) {
    check_priors(definition);
  } else if (definition.observations.empty()) {
    throw Error(
        fmt::format("{} describes no data. Add a line with a column on the left of ~, such as: "
                    "y ~ a*x + b + normal(0, sd)",
                    syntax.source.name));
  }
  if (contents == Contents::simulation) {
    forget_left_sides(definition);
  } else if (contents == Contents::whole || !definition.unknowns.empty()) {
    refuse_fixed_observations(definition);
  } else {
    definition.quantities.clear();  // They are all constants.
  }
  apply_shape_rules(definition);
  assign_plates(definition);
  definition.angles = find_angles(definition);
  return definition;
}

}  // namespace inlier::model
