// A device that holds the density, and takes over the long runs of its evaluations.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sample/chain.hpp"
#include "sample/whitening.hpp"
#include "support/random.hpp"

namespace inlier::sampling {

/// One draw, in whitened coordinates.
struct Draw {
  std::size_t chain = 0;
  std::size_t number = 0;  ///< Within the leg.
  const double* position = nullptr;
  const double* gradient = nullptr;  ///< Only in a leg that tunes.
  TransitionStatistics statistics;
};

class Accelerator {
 public:
  struct Ascent {
    double at_start = 0;  ///< The log density; minus infinity if no candidate was finite.
    double at_end = 0;
    Vector end;
    std::uint64_t evaluations = 0;
  };

  Accelerator() = default;
  Accelerator(const Accelerator&) = delete;
  Accelerator& operator=(const Accelerator&) = delete;
  virtual ~Accelerator() = default;

  /// Climbs from the highest of each `rivals` columns in a row. `scales` are the units of its
  /// steps.
  virtual std::vector<Ascent> climb(const Matrix& candidates, std::size_t rivals,
                                    const Vector& scales) = 0;
  /// Takes every chain to the end of the leg. Each one's draws are recorded in order.
  virtual void run(std::span<Chain<Random>> chains, const Leg& leg, const Whitening& whitening,
                   const Offsets& offsets, const std::function<void(const Draw&)>& record) = 0;
};

}  // namespace inlier::sampling
