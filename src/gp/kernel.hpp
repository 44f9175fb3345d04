// Covariance functions, as formulas over graph nodes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "graph/algebra.hpp"

namespace inlier::gp {

using graph::Expr;

enum class Family : std::uint8_t {
  rbf,
  matern12,
  matern32,
  matern52,
  rational_quadratic,
  periodic,
  sho,
  known,  ///< Given as a matrix: errors that rows share, and so no part of the curve.
  sum,
  product,
};

struct Kernel;
using KernelPtr = std::shared_ptr<const Kernel>;

/// Only the inputs and the amplitude may vary within a group; with them, any values give a valid
/// covariance.
struct Kernel {
  Family family = Family::rbf;
  std::vector<Expr> inputs;
  std::vector<Expr> lengths;  ///< One for each input, but none for `sho`.
  Expr amplitude;             ///< A standard deviation; 1 if unset.
  Expr shape;
  Expr period;
  Expr quality;
  std::vector<KernelPtr> parts;  ///< Of a sum or a product.
  Expr group;  ///< Of a whole kernel, if set: rows that differ in it are independent.

  /// For `Family::known`, whose one input is the row's place in the matrix.
  struct Matrix {
    Expr handle;
    double size = 0;
    double own_share = 0;  ///< What is taken off its diagonal, and left to the noise.
  };
  Matrix correlations;

  /// Whether every term of a sum has an amplitude in at least one of its factors.
  [[nodiscard]] bool has_amplitude() const;
  /// The kernels in it that are no sum or product.
  [[nodiscard]] std::vector<const Kernel*> leaves() const;
};

/// scale·f, for a random curve f. Two with the same kernel pointer have the very same f.
struct Process {
  KernelPtr kernel;
  Expr scale;

  [[nodiscard]] bool is_error() const { return kernel->family == Family::known; }
};

/// The group of their kernels. Unset unless they all have the same.
Expr common_group(std::span<const Process> processes);

/// With damping g = ω/2Q and s = (ω² − g²)^½: exp(−g·lag) times cos(s·lag), and times
/// sin(s·lag)·g/s. Their sum is the correlation of `sho`.
struct DampedWave {
  Expr even;
  Expr odd;
};
DampedWave damped_wave(Expr lag, Expr period, Expr quality);

/// Rewrites an expression of one row as it is read on one side of a pair of rows.
using Side = std::function<Expr(Expr)>;

/// Between the sum of `first` on the left and the sum of `second` on the right. They must have a
/// curve in common.
Expr covariance(std::span<const Process> first, const Side& left, std::span<const Process> second,
                const Side& right);

/// Of their sum, in one row.
Expr variance(std::span<const Process> processes);

/// All that their covariance reads.
std::vector<Expr> expressions_of(std::span<const Process> processes);

}  // namespace inlier::gp
