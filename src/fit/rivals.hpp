// Peaks that the search found besides the best.
#pragma once

#include <span>
#include <vector>

#include "inlier/summary.hpp"
#include "model/coordinates.hpp"
#include "model/vector_function.hpp"
#include "sample/chains.hpp"
#include "sample/search.hpp"

namespace inlier::fitting {

class Rivals {
 public:
  /// Keeps those with real mass that are more than a relabelling. `modes` must outlive it.
  Rivals(const model::Problem& problem, model::Coordinates& coordinates,
         model::VectorFunction& reporter, std::span<const sampling::Mode> modes, std::uint64_t seed,
         const Workers& workers);

  [[nodiscard]] bool any_relabelled() const { return any_relabelled_; }
  /// From the best peak to each rival.
  [[nodiscard]] std::vector<sampling::Offset> offsets() const;

  /// Shares out draws, laid end to end with their reported numbers, among the peaks.
  void observe(std::span<const double> positions, std::span<const double> reported);
  void forget_draws();

  struct Weighed {
    std::vector<Mode> modes;  ///< Heaviest first.
    double missed = 0;        ///< The total weight of those that the chains did not reach.
  };
  [[nodiscard]] Weighed weigh(std::span<const Estimate> estimates) const;

 private:
  struct Peak {
    const sampling::Mode* mode = nullptr;
    double odds = 1;  ///< Against the best, by Laplace's method.
    Mode normal;      ///< Of the reported numbers, by the same.
    double draws = 0;
    sampling::Vector sums;  ///< Over its draws, of the reported numbers less `normal.means`.
    sampling::Vector squares;

    [[nodiscard]] Mode estimate() const;
  };

  std::vector<Peak> peaks_;   ///< The best first; empty if it has no rival.
  double odds_left_out_ = 0;  ///< Of rivals past the limit on their number.
  bool any_relabelled_ = false;
};

}  // namespace inlier::fitting
