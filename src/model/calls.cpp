// The calls that need more than the values of their arguments.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/continuous.hpp"
#include "model/dependencies.hpp"
#include "model/expressions.hpp"
#include "model/processes.hpp"
#include "model/shape_values.hpp"
#include "support/text.hpp"

namespace inlier::model {

using language::Node;

Value Expressions::call_own(const Node& node, const language::Statement& function) {
  std::vector<Argument> places;
  for (const Node& argument : function.left.children) places.push_back({argument.word});
  Frame inner;
  for (const std::optional<std::size_t> given : match_arguments(source_, node, places)) {
    inner.arguments.push_back(number(node.children[given.value_or(0)]));
  }
  if (std::ranges::contains(called_, &function)) {
    source_.fail(node.span, in_quotes(node.word) + " depends on itself");
  }
  called_.push_back(&function);
  std::swap(frame_, inner);
  const Value result = value(function.right);
  std::swap(frame_, inner);
  called_.pop_back();
  if (!result.number || !result.processes.empty()) {
    source_.fail(function.right.span,
                 "a function gives a number, and holds no distribution or kernel");
  }
  return {result.number};
}

Value Expressions::call_shape(const Node& node, const Shape& shape) {
  ShapeUse use{.name = node.word};
  const std::vector<std::optional<std::size_t>> given = shape.match(source_, node);
  for (std::size_t place = 0; place < given.size(); ++place) {
    const std::optional<std::size_t> i = given[place];
    if (!i) continue;
    const Shape::Setting& setting = shape.settings[place];
    const Expr argument = use.arguments[setting.name] = number(node.children[*i]);
    if (setting.rule == Rule::finite) continue;
    add_requirement(source_, use.requirements,
                    {argument, setting.rule, fmt::format("the {} of {}", setting.name, node.word),
                     node.children[*i].span});
  }
  evaluate_shape(shape, source_, node, use);
  return {definition_.shapes.emplace_back(std::move(use)).value};
}

Value Expressions::call_interp(const Node& node) {
  if (names_.contents() == Contents::condition)
    source_.fail(node.span, "interp is only for a model");
  const auto given =
      match_arguments(source_, node, std::array<Argument, 3>{{{"xs"}, {"ys"}, {"x"}}});
  const auto child = [&](std::size_t place) -> const Node& {
    return node.children[given[place].value_or(0)];
  };
  const MaybePin outer = std::exchange(pin_, std::nullopt);
  const Points points{number(child(0)), number(child(1)), node.span};
  pin_ = outer;
  if (points.x.variation() != graph::by_row || points.y.variation() != graph::by_row) {
    source_.fail(node.span,
                 "the first two arguments of interp are columns, with no parameter. Move the "
                 "third instead, as in interp(template.x, template.y, x - shift).");
  }
  std::vector<Points>& all = definition_.lookups;
  const auto place = static_cast<std::size_t>(
      std::ranges::find_if(
          all, [&](const Points& one) { return one.x == points.x && one.y == points.y; }) -
      all.begin());
  if (place == all.size()) all.push_back(points);
  const Expr at = number(child(2));
  return {build(graph::Op::interpolate, at, input({.source = place, .kind = Input::Kind::lookup}))};
}

// The matrix is split into what each row has alone, which is noise, and the rest, which is a
// process.
Value Expressions::call_correlated(const Node& node) {
  const auto given = match_arguments(
      source_, node, std::array<Argument, 2>{{{"sd"}, {"scatter", Rule::finite, true}}});
  const Node& first = node.children[given[0].value_or(0)];
  const std::size_t index = bare_column(first).value_or(row_number);
  if (index == row_number || !table_.column(index).correlations || pin_) {
    source_.fail(
        first.span,
        "correlated is the noise of an observation, and takes the column that --covariance "
        "adds, as in correlated(covariance.sd)");
  }
  const Column::Correlations& matrix = *table_.column(index).correlations;
  const Expr sd = number(first);
  const Expr zero = sd.constant(0);
  const gp::Kernel kernel{
      .family = gp::Family::known,
      .inputs = {column({.kind = ColumnSource::Kind::position, .column = index})},
      .amplitude = sd,
      .correlations = {input({.source = index, .kind = Input::Kind::correlations}),
                       static_cast<double>(matrix.size), matrix.own_share}};
  const std::optional<std::size_t> more = given[1];
  const Expr scatter = more ? number(node.children[*more]) : zero;
  return {
      .distribution = graph::normal(zero, sqrt(matrix.own_share * square(sd) + square(scatter))),
      .processes = {{std::make_shared<const gp::Kernel>(kernel), sd.constant(1)}}};
}

Value Expressions::call_process(const Node& node) {
  const auto given = match_arguments(
      source_, node, std::array<Argument, 2>{{{"kernel"}, {"by", Rule::finite, true}}});
  const Node& written = node.children[given[0].value_or(0)];
  const Value kernel = value(written);
  std::set<std::size_t> by;
  Expr group;
  if (const std::optional<std::size_t> i = given[1]) {
    const std::size_t index = bare_column(node.children[*i]).value_or(row_number);
    if (index == row_number) source_.fail(node.children[*i].span, "by= takes the name of a column");
    group = column({.kind = ColumnSource::Kind::level, .column = index});
    by.insert(index);
  }
  for (const Requirement& setting : kernel.requirements) {
    if (!kernel.kernel || setting.rule != Rule::positive) continue;
    const Dependencies reads = dependencies(definition_, std::span(&setting.value, 1));
    const auto is_by_row = [&](std::size_t i) {
      return std::ranges::contains(definition_.unknowns[i].grouping, row_number);
    };
    const auto is_row = [&](std::size_t i) { return definition_.columns[i].column == row_number; };
    if (!std::ranges::includes(by, table_columns(definition_, reads)) ||
        std::ranges::any_of(reads.unknowns, is_by_row) ||
        std::ranges::any_of(reads.sources, is_row)) {
      source_.fail(
          setting.span,
          setting.what +
              " must be the same in every row, or differ only by the column in gp(…, by=column)");
    }
  }
  return new_process(source_, written, kernel, group);
}

}  // namespace inlier::model
