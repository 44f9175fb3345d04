// All that nested and importance sampling know of a model.
#pragma once

#include <vector>

#include "sample/whitening.hpp"
#include "support/random.hpp"
#include "support/workers.hpp"

namespace inlier::sampling {

using Eigen::Index;
using Indices = std::vector<Index>;
/// A point in each row, so that the work on one coordinate of many points is one loop.
using Points = Matrix;

struct Batch {
  Points points;
  Vector log_prior;
  Vector log_likelihood;

  [[nodiscard]] Index size() const { return points.rows(); }
  [[nodiscard]] Batch picked(const Indices& rows) const;
  static Batch joined(std::span<const Batch> parts);
};

/// A prior and a likelihood, in coordinates that may take any real value.
class Integrand {
 public:
  struct Shape {
    Index dimension = 0;
    Index width = 1;           ///< This many points cost little more than one.
    double nanoseconds = 100;  ///< A rough cost of one point; the same on every run.
  };

  Integrand() = default;
  Integrand(const Integrand&) = delete;
  Integrand& operator=(const Integrand&) = delete;
  virtual ~Integrand() = default;

  /// All three may be called from any thread.
  [[nodiscard]] virtual Shape shape() const = 0;
  [[nodiscard]] virtual Points draw_prior(Index count, Random& random) const = 0;
  /// Fills in rows [first, first + count) of the batch. The prior is normalised. Both logarithms
  /// are minus infinity unless both are finite.
  virtual void evaluate(Batch& batch, Index first, Index count) const = 0;
};

Batch evaluated(const Integrand& integrand, Points points, const Workers& workers);

}  // namespace inlier::sampling
