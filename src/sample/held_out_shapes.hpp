// Mixtures around the live points, each fitted without the points that its chains start from.
#pragma once

#include "sample/mixture.hpp"

namespace inlier::sampling {

/// A mixture is a little too dense at the very points that it was fitted to, so chains from those
/// would drift inward: by four standard errors of log Z in thirty dimensions.
class HeldOutShapes {
 public:
  /// Puts `starts`, which are rows of `points`, in the order that the other calls give and take.
  HeldOutShapes(const Points& points, Indices& starts);

  void set_freedom(double freedom);

  /// These have a row, or an entry, for each chain, under that chain's mixture.
  [[nodiscard]] Points draw(Random& random) const;
  [[nodiscard]] Vector log_densities(const Points& points) const;
  /// The chance of each blob, a column, being taken to steer a chain. It favours those nearby, but
  /// changes only slowly between neighbours.
  [[nodiscard]] Matrix affinities(const Points& points) const;
  [[nodiscard]] const Blob& blob(Index chain, Index number) const;

 private:
  struct Fold {
    Mixture mixture;
    Index first = 0;  ///< Of its chains.
    Index count = 0;
  };
  std::vector<Fold> folds_;
};

}  // namespace inlier::sampling
