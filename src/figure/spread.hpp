// Histograms of parameters over the groups of a catalogue.
#pragma once

#include <span>

#include "inlier/figure.hpp"

namespace inlier::figure {

struct Population {
  Text name;
  std::vector<double> sorted;  ///< Not empty.
  double error = 0;            ///< That of a typical group.
};

Figure spread_figure(std::span<const Population> populations);

}  // namespace inlier::figure
