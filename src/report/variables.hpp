// Picks the parameters that a figure has room for.
#pragma once

#include "figure/variable.hpp"
#include "report/subject.hpp"

namespace inlier::report {

struct Selection {
  std::vector<figure::Variable> variables;  ///< In the order written, or the order asked for.
  std::string note;                         ///< For the caption, if some were left out.
};

/// Whether any parameter has draws to show.
bool has_variables(const Fit::Contents& fit);

/// Of too many, the most strongly correlated.
Selection for_corner(const Subject& subject);
/// Of too many, those that sampled worst.
Selection for_trace(const Subject& subject);

}  // namespace inlier::report
