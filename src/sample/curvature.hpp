// Refines a whitening from the density's curvature at its centre.
#pragma once

#include "sample/probe.hpp"
#include "support/random.hpp"

namespace inlier::sampling {

struct Curvature {
  /// How far off the old whitening was: the logarithm of the largest factor applied to it.
  double change = 0;
  /// The length of the newly whitened gradient: the distance to the peak in standard deviations.
  double slope = 0;
  /// The same, averaged over the probes, which is what vanishes at a kink.
  double smoothed_slope = 0;
  bool concave = true;
};

/// Differences gradients `reach` either side of the centre, in whitened units. Where the density
/// curves upward, the size of the curvature is used.
Curvature refine_by_curvature(Probe& probe, Whitening& whitening, double reach, Random& random);

/// For where curvature may mean nothing: shortens each axis until
/// one unit along it, one way or the other, costs no more density than it would at a real peak.
void shrink_to_fit(Probe& probe, Whitening& whitening);

}  // namespace inlier::sampling
