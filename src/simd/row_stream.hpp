// Values per row, a tile at a time, for code that walks a long table and so need hold none of them.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "simd/evaluator.hpp"

namespace inlier::simd {

class RowProgram {
 public:
  /// A number that the caller gives for each of the rows, in their order.
  static graph::Expr feed(graph::Graph& graph, const Data& data, std::size_t number) {
    return graph.leaf(graph::Op::element, data.indices.size() + number);
  }

  /// The outputs read feeds below `feeds`. With `differentiable`, adjoints can be taken back.
  RowProgram(Data data, const Rows& rows, std::span<const graph::Expr> outputs, std::size_t feeds,
             bool differentiable);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t tiles() const { return (rows_ + longest_tile - 1) / longest_tile; }
  [[nodiscard]] std::size_t rows_in(std::size_t tile) const {
    return std::min(longest_tile, rows_ - tile * longest_tile);
  }

 private:
  friend class RowStream;

  std::size_t rows_;
  std::size_t feeds_;
  std::vector<bool> by_row_;  ///< For each output.
  BoundProgram values_;
  BoundProgram gradient_;
};

/// For one thread at a time.
class RowStream {
 public:
  RowStream(const RowProgram& program, const Workers& workers);

  [[nodiscard]] const RowProgram& program() const { return program_; }

  /// The position and the feeds are read until the next start.
  void start(const double* position, std::span<const double* const> feeds);
  /// Each output's values, which hold until the next load.
  const double* const* load(std::size_t tile);
  /// For a row of that tile, counting from the first of all.
  [[nodiscard]] double loaded(std::size_t output, std::size_t row) const {
    return outputs_[output][row % longest_tile];
  }

  /// Between these two, `pull_back` takes each tile once, after `adjoints` has been filled for it.
  void begin_gradient();
  std::span<const double> end_gradient();
  [[nodiscard]] double* const* adjoints() const { return adjoints_.data(); }
  void pull_back(std::size_t tile);

 private:
  std::span<const double* const> feeds_at(std::size_t tile);

  const RowProgram& program_;
  Evaluator values_;
  Evaluator derivatives_;
  std::size_t length_;  ///< Of each list: padded, as the results are.
  const double* position_ = nullptr;
  std::vector<const double*> feeds_;
  std::vector<const double*> tile_feeds_;  ///< Then the adjoints.
  std::vector<double> common_;             ///< Outputs that are the same in all rows, repeated.
  std::vector<const double*> outputs_;
  std::vector<double> adjoint_values_;
  std::vector<double*> adjoints_;
  std::vector<double> gradient_;
};

}  // namespace inlier::simd
