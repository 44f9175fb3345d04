// Finds the peaks of a density from many starts.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "sample/target.hpp"
#include "sample/whitening.hpp"
#include "support/workers.hpp"

namespace inlier::sampling {

struct Mode {
  Whitening whitening;  ///< Centred on the peak and scaled by its curvature.
  Stretch inverse;
  double log_density = 0;
  double log_mass = 0;   ///< By Laplace's method, up to a constant.
  bool settled = false;  ///< A true peak, rather than where the optimiser gave up.
  int starts = 1;        ///< How many led here.

  /// In standard deviations.
  [[nodiscard]] double distance(const Vector& position) const {
    return (inverse * Vector(position - whitening.centre)).norm();
  }
};

/// Candidates as columns, of which the highest becomes a start.
struct Proposal {
  Matrix candidates;
  /// A coordinate that is already right, and stays put until the others have caught up.
  std::optional<Eigen::Index> held;
  /// Axes of the peak's width among the dense coordinates, if known. A column may be left zero.
  Matrix axes;
};

struct SearchSettings {
  std::vector<Proposal> first_starts;
  int fewest_starts = 8;
  bool more_with_modes = true;  ///< The more peaks have been found, the likelier another is hiding.
  /// After the starts, tries this many variations of the best point for each peak found.
  std::size_t scan_per_mode = 0;
  /// Then this, if set, gives more to try beside the best peak. Both repeat, with
  /// the round counting from 0, while they find a better or an equal one.
  std::function<std::vector<Proposal>(const Mode& best, int round)> propose;
  std::uint64_t seed = 0;
  std::uint64_t most_evaluations = 0;
  std::function<void()> on_start_done;  ///< Called from any thread, if set.
};

struct SearchResult {
  std::vector<Mode> modes;  ///< The one to sample first. Empty if the density was nowhere finite.
  int starts = 0;
  std::uint64_t evaluations = 0;
  Stretch scales;  ///< Of the candidates.

  /// The starts that reached the first mode, or one as high, such as a relabelling of it.
  [[nodiscard]] int confirmations() const;
};

inline constexpr std::size_t candidates_per_start = 8;

/// `candidates(count)` gives that many new columns. Of each `candidates_per_start` in a row, the
/// highest becomes a start.
SearchResult search(const Target& target, const std::function<Matrix(std::size_t)>& candidates,
                    const SearchSettings& settings, const Workers& workers);

/// An earlier search's peaks, with any more that lie above these points, which are columns. Its
/// `evaluations` are the new ones alone.
SearchResult search_above(const Target& target, SearchResult earlier, const Matrix& points,
                          std::uint64_t seed, const Workers& workers);

}  // namespace inlier::sampling
