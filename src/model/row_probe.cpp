#include "model/row_probe.hpp"
#include "graph/substitution.hpp"

namespace inlier::model {

using graph::Op;

RowProbe::RowProbe(const graph::Graph& graph, std::span<const graph::Expr> roots,
                   const simd::Data& data, std::span<const double> position)
    : graph_(graph),
      data_(data),
      position_(position),
      order_(graph.reachable(roots)),
      values_(graph.size()) {}

void RowProbe::move_to(std::size_t row) {
  for (const graph::Id id : order_) {
    const graph::Node& node = graph_[id];
    double& value = values_[id];
    switch (node.op) {
      case Op::constant: value = node.value; break;
      case Op::input: value = data_.inputs[node.index]; break;
      case Op::parameter: value = position_[data_.coordinates[node.index]]; break;
      case Op::column: value = data_.columns[node.index][row]; break;
      case Op::element: value = position_[data_.indices[node.index][row]]; break;
      default:
        value = apply(node.op, values_[node.operands[0]], values_[node.operands[1]],
                      values_[node.operands[2]]);
    }
  }
}

graph::Expr at_row(graph::Expr expression, const simd::Data& data, std::size_t row) {
  graph::Graph& graph = expression.graph();
  graph::Substitution numbers;
  for (const graph::Id id : graph.reachable(std::span(&expression, 1))) {
    if (graph[id].op != Op::column) continue;
    numbers.replace({&graph, id}, graph.constant(data.columns[graph[id].index][row]));
  }
  return numbers(expression);
}

}  // namespace inlier::model
