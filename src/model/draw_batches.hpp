// Posterior draws laid out for the evaluator, and expressions evaluated at each of them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "graph/program.hpp"
#include "simd/bound_program.hpp"
#include "support/workers.hpp"

namespace inlier::model {

inline constexpr std::size_t fewest_draws = 1024;

/// Entry i holds coordinate i of every draw, as the parameters are written.
using DrawColumns = std::span<const std::span<const double>>;

/// A model with no parameters has one, empty, draw.
inline std::size_t count_of(DrawColumns draws) { return draws.empty() ? 1 : draws.front().size(); }

/// Numbers in (0, 1) of which any run is evenly spread: the multiples of the golden ratio.
double spread_uniform(std::size_t index);

/// After its coordinates each draw has a NaN, for the rows that have no element of some vector, and
/// then a `spread_uniform` of its own.
struct DrawBatches {
  /// Takes `wanted` evenly from the draws, repeating them if it must.
  DrawBatches(DrawColumns columns, std::size_t wanted, std::size_t side_by_side);

  const double* operator[](std::size_t batch) const { return &positions[batch * stride]; }
  /// Copies a batch's value for each row, laid out side by side, to [row * draws + draw].
  void place(std::size_t batch, std::span<const double> values, std::span<double> by_draw) const;

  std::size_t draws;
  std::size_t width;
  std::size_t count;  ///< Of batches. The last is filled out with the last draw.
  std::size_t stride;
  std::vector<double> positions;
};

/// For a program whose one output is a value per row of plate 0: [row * draws + draw].
std::vector<double> values_by_draw(const graph::Program& program, simd::Data data,
                                   const simd::Rows& rows, const DrawBatches& batches,
                                   const Workers& workers);

/// For an expression that holds no parameter.
std::vector<double> values_of_data(const simd::Data& data, graph::Expr expression,
                                   const simd::Rows& rows);

/// On any threads. `nanoseconds` is a rough cost of one chunk.
void for_each_chunk(const simd::Rows& rows, std::size_t size, double nanoseconds,
                    const Workers& workers, const std::function<void(const simd::Rows&)>& visit);

}  // namespace inlier::model
