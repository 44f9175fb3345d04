// New draws from the prior above a likelihood threshold, by Markov chains from known ones.
#pragma once

#include <cstdint>

#include "sample/held_out_shapes.hpp"

namespace inlier::sampling {

/// A chain first tries independent proposals from a mixture around the known points, which also
/// carry it between modes. The more often those all fail, the more slice steps follow.
class ConstrainedMoves {
 public:
  /// An `effort` below 1 cuts the chains short.
  ConstrainedMoves(const Integrand& integrand, std::uint64_t seed, double effort,
                   const Workers& workers);

  /// Moves every point of `chains`, and returns some that they passed through.
  Batch run(Batch& chains, const HeldOutShapes& shapes, double threshold, Random& random);
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

 private:
  double jump(Batch& chains, HeldOutShapes shapes, double threshold, Random& random,
              std::vector<Batch>& phantoms);
  void slice(Batch& chains, const HeldOutShapes& shapes, double threshold, Index steps,
             Random& random);

  const Integrand& integrand_;
  const Workers& workers_;
  std::uint64_t seed_;
  double effort_;
  double acceptance_ = 0.5;  ///< Of the last jumps.
  std::uint64_t streams_ = 0;
  std::uint64_t evaluations_ = 0;
};

}  // namespace inlier::sampling
