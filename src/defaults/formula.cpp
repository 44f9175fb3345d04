#include "defaults/formula.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "language/printer.hpp"
#include "table/cell.hpp"

namespace inlier::defaults {
namespace {

using graph::Op;

constexpr std::size_t longest_formula = 2000;

double number_in(const std::string& text) { return table::parse_number(text).value_or(0); }

const std::map<Op, std::string_view>& patterns() {
  static const std::map<Op, std::string_view> all = {{Op::negate, "(-{})"},
                                                     {Op::square, "({}^2)"},
                                                     {Op::reciprocal, "(1/{})"},
                                                     {Op::sqrt, "sqrt({})"},
                                                     {Op::abs, "abs({})"},
                                                     {Op::floor, "floor({})"},
                                                     {Op::exp, "exp({})"},
                                                     {Op::decay, "exp(-abs({}))"},
                                                     {Op::log, "log({})"},
                                                     {Op::log1p, "log1p({})"},
                                                     {Op::log10, "log10({})"},
                                                     {Op::sin, "sin({})"},
                                                     {Op::cos, "cos({})"},
                                                     {Op::tan, "tan({})"},
                                                     {Op::atan, "atan({})"},
                                                     {Op::tanh, "tanh({})"},
                                                     {Op::erf, "erf({})"},
                                                     {Op::logistic, "logistic({})"},
                                                     {Op::add, "({} + {})"},
                                                     {Op::subtract, "({} - {})"},
                                                     {Op::multiply, "({}*{})"},
                                                     {Op::chain, "({}*{})"},
                                                     {Op::divide, "({}/{})"},
                                                     {Op::power, "({}^{})"},
                                                     {Op::atan2, "atan2({}, {})"},
                                                     {Op::min, "min({}, {})"},
                                                     {Op::max, "max({}, {})"},
                                                     {Op::less, "({} < {})"},
                                                     {Op::less_equal, "({} <= {})"},
                                                     {Op::equal, "({} == {})"},
                                                     {Op::where, "where({}, {}, {})"},
                                                     {Op::log_add_exp, "(max({}, {}) + {})"}};
  return all;
}

std::optional<std::string> leaf_text(const graph::Node& node, const model::Definition& definition,
                                     const Table& table) {
  if (node.op == Op::constant && std::isfinite(node.value)) return fmt::format("({})", node.value);
  if (node.op == Op::parameter && !definition.unknowns[node.index].element) {
    return language::print_name(definition.unknowns[node.index].name);
  }
  if (node.op != Op::column) return std::nullopt;
  const model::ColumnSource& source = definition.columns[node.index];
  if (source.kind != model::ColumnSource::Kind::numbers) return std::nullopt;
  return source.column == model::row_number
             ? "row"
             : language::print_name(table.column(source.column).name);
}

}  // namespace

std::string roughly(double value) {
  return fmt::format("{}", number_in(fmt::format("{:.3g}", value)));
}

double nearest_round(double value, double room, int direction) {
  const double exponent = std::floor(std::log10(room));
  const double step = std::pow(10, exponent);
  if (!std::isnormal(step) || std::abs(value) > 1e15 * step) return value;
  const double steps =
      direction == 0 ? std::round(value / step) : direction * std::ceil(direction * value / step);
  return number_in(fmt::format("{:.0f}e{:.0f}", steps + 0.0, exponent));
}

std::string rounded(double value, double room, int direction) {
  return fmt::format("{}", nearest_round(value, room, direction));
}

std::optional<std::string> formula(graph::Expr expression, const model::Definition& definition,
                                   const Table& table,
                                   const std::map<graph::Id, std::string>& in_place) {
  const graph::Graph& graph = expression.graph();
  std::map<graph::Id, std::string> texts = in_place;
  for (const graph::Id id : graph.reachable(std::span(&expression, 1))) {
    if (in_place.contains(id)) continue;
    graph::Node node = graph[id];
    const bool is_product = node.op == Op::multiply || node.op == Op::chain;
    if (is_product && graph[node.operands[0]].op == Op::reciprocal) {
      std::swap(node.operands[0], node.operands[1]);
    }
    if (is_product && graph[node.operands[1]].op == Op::reciprocal) {
      node = {.op = Op::divide,
              .operands = {node.operands[0], graph[node.operands[1]].operands[0]}};
    }
    const std::optional<std::string> text =
        patterns().contains(node.op)
            ? fmt::format(fmt::runtime(patterns().at(node.op)), texts[node.operands[0]],
                          texts[node.operands[1]], texts[node.operands[2]])
            : leaf_text(node, definition, table);
    if (!text || text->size() > longest_formula) return std::nullopt;
    texts[id] = *text;
  }
  return texts[expression.id()];
}

}  // namespace inlier::defaults
