#include "model/extended_data.hpp"

#include <algorithm>

namespace inlier::model {
namespace {

using graph::Op;

/// Gives each leaf that varies by row a twin, which holds one side's value for every pair.
class Twins {
 public:
  Twins(ExtendedData& extended, const simd::PanelLayout& layout, simd::Rows rows, bool on_left)
      : extended_(extended), layout_(layout), rows_(rows), on_left_(on_left) {}

  Expr operator()(Expr original) {
    graph::Graph& graph = original.graph();
    for (const graph::Id id : graph.reachable(std::span(&original, 1))) {
      const graph::Node node = graph[id];
      if ((node.op != Op::column && node.op != Op::element) || !done_.insert(id).second) continue;
      const simd::Data& data = extended_.data;
      substitution_.replace(
          {&graph, id},
          node.op == Op::column
              ? extended_.add_column(by_pair(data.columns[node.index]), node.non_negative)
              : extended_.add_element(by_pair(data.indices[node.index]), node.non_negative));
    }
    return substitution_(original);
  }

 private:
  // Padding repeats the last row.
  template <typename Cell>
  [[nodiscard]] std::vector<Cell> by_pair(std::span<const Cell> of_rows) const {
    std::vector<Cell> cells;
    cells.reserve(layout_.size());
    layout_.for_each([&](std::size_t row, std::size_t column) {
      cells.push_back(of_rows[rows_[std::min(on_left_ ? row : column, rows_.count - 1)]]);
    });
    return cells;
  }

  ExtendedData& extended_;
  simd::PanelLayout layout_;
  simd::Rows rows_;
  bool on_left_;
  std::set<graph::Id> done_;
  graph::Substitution substitution_;
};

}  // namespace

Expr ExtendedData::add_column(std::vector<double> values, bool non_negative) {
  data.columns.emplace_back(columns_.emplace_back(std::move(values)));
  return graph_.leaf(Op::column, data.columns.size() - 1, non_negative);
}

Expr ExtendedData::add_element(std::vector<std::uint32_t> coordinates, bool non_negative) {
  data.indices.emplace_back(indices_.emplace_back(std::move(coordinates)));
  return graph_.leaf(Op::element, data.indices.size() - 1, non_negative);
}

Expr ExtendedData::add_parameter(std::size_t coordinate) {
  data.coordinates.push_back(static_cast<std::uint32_t>(coordinate));
  return graph_.leaf(Op::parameter, data.coordinates.size() - 1);
}

std::size_t ExtendedData::add_plate(simd::Rows rows) {
  data.plates.push_back(rows);
  return data.plates.size() - 1;
}

PairPlate::PairPlate(ExtendedData& extended, const simd::PanelLayout& layout, const Side& left,
                     const Side& right, const Rewrite& rewrite)
    : plate(extended.add_plate({layout.size()})) {
  Twins of_left(extended, layout, left.rows, /*on_left=*/true);
  Twins of_right(extended, layout, right.rows, /*on_left=*/false);
  covariance = gp::covariance(
      left.processes, [&](Expr written) { return of_left(rewrite(written)); }, right.processes,
      [&](Expr written) { return of_right(rewrite(written)); });
}

}  // namespace inlier::model
