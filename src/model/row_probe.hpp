// Evaluates expressions at one row with every intermediate value kept, to explain a failure.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "simd/bound_program.hpp"

namespace inlier::model {

class RowProbe {
 public:
  /// `position` may be empty if the roots hold no parameter.
  RowProbe(const graph::Graph& graph, std::span<const graph::Expr> roots, const simd::Data& data,
           std::span<const double> position = {});

  void set_position(std::span<const double> position) { position_ = position; }
  void move_to(std::size_t row);
  double operator[](graph::Expr expression) const { return values_[expression.id()]; }
  double operator[](graph::Id id) const { return values_[id]; }

 private:
  const graph::Graph& graph_;
  const simd::Data& data_;
  std::span<const double> position_;
  std::vector<graph::Id> order_;
  std::vector<double> values_;
};

/// The expression with that row's numbers in place of its columns.
graph::Expr at_row(graph::Expr expression, const simd::Data& data, std::size_t row);

}  // namespace inlier::model
