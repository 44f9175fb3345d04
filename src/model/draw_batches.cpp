#include "model/draw_batches.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "simd/evaluator.hpp"

namespace inlier::model {

double spread_uniform(std::size_t index) {
  const double turns = (static_cast<double>(index) + 0.5) * std::numbers::phi;
  return turns - std::floor(turns);
}

DrawBatches::DrawBatches(DrawColumns columns, std::size_t wanted, std::size_t side_by_side)
    : draws(wanted),
      width(side_by_side),
      count((draws + width - 1) / width),
      stride((columns.size() + 2) * width),
      positions(count * stride, std::numeric_limits<double>::quiet_NaN()) {
  for (std::size_t batch = 0; batch < count; ++batch) {
    for (std::size_t k = 0; k < width; ++k) {
      const std::size_t draw = std::min(batch * width + k, draws - 1);
      const std::size_t source = draw * count_of(columns) / draws;
      double* own = &positions[batch * stride + k];
      for (std::size_t i = 0; i < columns.size(); ++i) own[i * width] = columns[i][source];
      own[(columns.size() + 1) * width] = spread_uniform(draw);
    }
  }
}

void DrawBatches::place(std::size_t batch, std::span<const double> values,
                        std::span<double> by_draw) const {
  const std::size_t first = batch * width;
  const std::size_t sets = std::min(width, draws - first);
  for (std::size_t row = 0, rows = by_draw.size() / draws; row < rows; ++row) {
    for (std::size_t k = 0; k < sets; ++k) {
      by_draw[row * draws + first + k] = values[row * width + k];
    }
  }
}

std::vector<double> values_by_draw(const graph::Program& program, simd::Data data,
                                   const simd::Rows& rows, const DrawBatches& batches,
                                   const Workers& workers) {
  data.plates = {rows};
  const simd::BoundProgram bound = simd::bind(program, data, batches.width);
  simd::Evaluator evaluator(bound, workers);
  std::vector<double> by_draw(rows.count * batches.draws);
  std::vector<double> values;
  for (std::size_t batch = 0; batch < batches.count; ++batch) {
    evaluator.run(batches[batch]);
    evaluator.take_rows(0, values);
    batches.place(batch, values, by_draw);
  }
  return by_draw;
}

std::vector<double> values_of_data(const simd::Data& data, graph::Expr expression,
                                   const simd::Rows& rows) {
  return values_by_draw(compile(expression.graph(), {.rows = {{0, expression}}}), data, rows,
                        {{}, 1, 1}, Workers());
}

void for_each_chunk(const simd::Rows& rows, std::size_t size, double nanoseconds,
                    const Workers& workers, const std::function<void(const simd::Rows&)>& visit) {
  workers.for_each((rows.count + size - 1) / size, nanoseconds, [&](std::size_t index) {
    visit(rows.part(index * size, std::min(size, rows.count - index * size)));
  });
}

}  // namespace inlier::model
