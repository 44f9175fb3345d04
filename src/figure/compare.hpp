// Models side by side: their scores, their curves and their outliers.
#pragma once

#include "figure/scene.hpp"

namespace inlier::figure {

struct Contender {
  std::string name;
  double score = 0;
  double error = 0;
  double probability = 0;
  Scene scene;  ///< All have the same x and y.
};

/// The best comes first. Without the evidence, scores are differences in elpd from the best.
Figure compare_figure(std::span<const Contender> models, bool by_evidence);

}  // namespace inlier::figure
