// Counter-based random numbers: a stream depends on its name alone, never on what else has run.
#pragma once

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cstdint>
#include <limits>

#include "support/philox.hpp"

namespace inlier::sampling {

enum class Purpose : std::uint8_t {
  starts,
  search,
  scan,
  chain,
  mode_draws,
  prior_mass,
  nested,
  slices,
  importance,
  resampling,
  prediction,
  bootstrap,
  rough_rows,
  rough_starts,
  settling,
  replay,
  annealing,
  replicates,
  group,
  group_rows,
  simulation
};

/// Keyed by the seed and the purpose.
class Random : public Philox {
 public:
  using result_type = std::uint64_t;

  Random(std::uint64_t seed, Purpose purpose, std::uint64_t stream = 0)
      : Philox(seed, static_cast<Word>(purpose), stream) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  double normal() { return boost::random::normal_distribution<double>()(*this); }
  /// With a rate of 1.
  double gamma(double shape) { return boost::random::gamma_distribution<double>(shape)(*this); }
};

}  // namespace inlier::sampling
