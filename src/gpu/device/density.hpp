// The log density and its gradient, from printed programs.
#pragma once

#include "gpu/device/tasks.hpp"
#include "gpu/device/team.hpp"

namespace inlier::gpu::device {

struct Memory {
  const Byte* input;
  Byte* output;
  Byte* scratch;
  int member;
};

/// `results` holds a run of `bound.rows` for each of the program's row results.
template <typename Program>
double evaluate(const Bound& bound, const Memory& memory, const double* position, double* gradient,
                double* results) {
  return Program::run(bound.numbers.in(memory.input), bound.indices.in(memory.input), position,
                      gradient, bound.scattered.in(memory.scratch), results, bound.rows);
}

/// Jeffreys's prior is log det R, where QR holds the curves' weighted slopes. This replaces the
/// slopes by the derivatives by them, which are Q·R⁻ᵀ weighted again. Each lane keeps to its rows.
inline double log_determinant(double* slopes, int rows, int columns, const double* weights,
                              double* triangle) {
  const auto column = [&](int j) { return slopes + static_cast<long>(j) * rows; };
  const auto weigh = [&] {
    for (int j = 0; j < columns; ++j) for_own(rows, [&](int i) { column(j)[i] *= weights[i]; });
  };
  weigh();
  double total = 0;
  for (int j = 0; j < columns; ++j) {
    const double length = sqrt(dot(column(j), column(j), rows));
    total += isfinite(length) ? log(length) : -plain_infinity();
    for_own(rows, [&](int i) { column(j)[i] /= length; });
    if (leads()) triangle[j * columns + j] = length;
    for (int k = j + 1; k < columns; ++k) {
      const double along = dot(column(j), column(k), rows);
      add_multiple(column(k), -along, column(j), rows);
      if (leads()) triangle[j * columns + k] = along;
    }
  }
  meet();
  for (int j = columns - 1; j >= 0; --j) {
    for (int k = j + 1; k < columns; ++k) {
      add_multiple(column(j), -triangle[j * columns + k], column(k), rows);
    }
    for_own(rows, [&](int i) { column(j)[i] /= triangle[j * columns + j]; });
  }
  weigh();
  return total;
}

/// The lanes meet before it reads the position, and after it has written the gradient.
template <typename Programs>
INLIER_OUT_OF_LINE double log_density(const Density& density, Memory memory, const double* position,
                                      double* gradient) {
  double total = 0;
  meet();
  fill(gradient, density.dimension, 0);
  if constexpr (Programs::has_slopes) {
    double* extended = density.extended.in(memory.scratch);
    double* slopes = extended + density.first_adjoint;
    copy(extended, position, density.dimension);
    fill(slopes, density.slopes.rows * density.columns, 0);
    meet();
    evaluate<typename Programs::Slopes>(density.slopes, memory, position, nullptr, slopes);
    total = log_determinant(slopes, density.slopes.rows, density.columns,
                            density.weights.in(memory.input), density.triangle.in(memory.scratch));
    position = extended;
    meet();
  }
  return total +
         evaluate<typename Programs::Main>(density.program, memory, position, gradient, nullptr);
}

/// The block's own fast memory if that is enough, and otherwise the scratch.
inline double* workspace(int size, At<double> scratch, const Memory& memory) {
  constexpr int fast_size = 768;
  INLIER_SHARED double fast[fast_size];  // NOLINT(modernize-avoid-c-arrays)
  return size <= fast_size ? fast : scratch.in(memory.scratch);
}

}  // namespace inlier::gpu::device
