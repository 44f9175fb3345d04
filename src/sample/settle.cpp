#include "sample/settle.hpp"

#include "sample/climb.hpp"
#include "sample/curvature.hpp"

namespace inlier::sampling {
namespace {

constexpr int fewest_rounds = 5;
constexpr int most_alternations = 40;
constexpr double steady_change = 0.1;

}  // namespace

bool settle(Probe& probe, Whitening& peak, Random& random) {
  // Chance alone moves the peak by about a standard deviation in each coordinate.
  const double by_chance = 1.5 * std::sqrt(static_cast<double>(peak.centre.size()));
  climb(probe, peak, 1, 50, 0.1);
  int steady_rounds = 0;
  for (int round = 0; round < most_alternations; ++round) {
    for (int i = 0; i < 2; ++i) probe.sweep(peak.centre, random);
    const Vector before = peak.centre;
    climb(probe, peak, 1, 20, 0.1);
    const Curvature curvature = refine_by_curvature(probe, peak, 0.1, random);
    const double moved = (peak.root.inverse() * Vector(peak.centre - before)).norm();
    steady_rounds = curvature.change < steady_change ? steady_rounds + 1 : 0;
    if (round + 1 >= fewest_rounds && moved < by_chance && curvature.change < 0.7) break;
  }
  shrink_to_fit(probe, peak);
  return steady_rounds >= 3;
}

}  // namespace inlier::sampling
