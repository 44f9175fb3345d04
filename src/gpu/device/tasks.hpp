// What the host and the GPU pass to each other. Both compile this, and so agree on the layout.
#pragma once

#include "sample/chain.hpp"

namespace inlier::gpu::device {

using Byte = unsigned char;
using sampling::Word;

/// An array, by its offset in a task's input, or in one team's output or scratch.
template <typename Item>
struct At {
  Word offset = 0;

  [[nodiscard]] Item* in(Byte* base) const { return reinterpret_cast<Item*>(base + offset); }
  [[nodiscard]] const Item* in(const Byte* base) const {
    return reinterpret_cast<const Item*>(base + offset);
  }
};

enum class Kind : Byte { ascents, chains, row_sums };

/// A launch's memory begins with one of these for each team. The input begins with the task.
struct Place {
  At<Byte> input;
  At<Byte> output;
  At<Byte> scratch;
  int member = 0;  ///< Which of the task's teams it is.
  Kind kind = Kind::ascents;
};

/// A program's data, in the order in which its printed code reads them.
struct Bound {
  At<double> numbers;
  At<int> indices;
  At<double> scattered;  ///< In the scratch.
  int rows = 0;          ///< Of all its plates.
};

struct Density {
  int dimension = 0;
  Bound program;

  // For Jeffreys's prior: see `determinant.hpp`.
  Bound slopes;
  int columns = 0;
  int first_adjoint = 0;
  At<double> weights;
  At<double> extended;  ///< In the scratch: the position, then the adjoints.
  At<double> triangle;  ///< In the scratch.
};

struct AscentTask {
  static constexpr int memory = 8;
  static constexpr int work_size(int dimension) { return (2 * memory + 5) * dimension; }

  struct Result {
    double at_start = 0;
    double at_end = 0;
    Word evaluations = 0;
  };

  Density density;
  int rivals = 0;
  At<double> candidates;
  At<double> scales;

  At<double> work;  ///< In the scratch.

  At<Result> result;  ///< These two are in the output.
  At<double> end;
};

/// With its position and gradient, all that a chain keeps between draws.
struct Pause {
  sampling::Philox random;
  sampling::StepSize step;
  Word evaluations = 0;
  Word draws = 0;
  double log_density = 0;
};

struct ChainTask {
  static constexpr int work_size(int dimension) {
    return sampling::Chain<sampling::Philox>::storage_size(dimension) + 2 * dimension;
  }

  Density density;
  sampling::Leg leg;
  /// A chain pauses after either, so that no launch waits long for a slow one.
  Word most_draws = 0;
  Word most_evaluations = 0;

  int dense_size = 0;  ///< With the next three, the whitening.
  At<double> centre;
  At<double> dense;
  At<double> diagonal;
  int offsets = 0;
  At<int> offset_starts;
  At<int> offset_coordinates;
  At<double> offset_shifts;
  At<Pause> starts;         ///< By member.
  At<double> start_points;  ///< A position and its gradient.

  At<double> work;  ///< In the scratch.

  At<Pause> end;  ///< The rest are in the output.
  At<double> end_point;
  At<double> points;  ///< Each draw's position and, while tuning, its gradient.
  At<sampling::TransitionStatistics> statistics;
};

struct RowSumsTask {
  Bound program;
  int draws = 0;
  int stride = 0;
  At<double> positions;
  int results = 0;
  At<double> sums;  ///< In the output, result after result.
};

}  // namespace inlier::gpu::device
