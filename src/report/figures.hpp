// Each figure, of a fit or a check.
#pragma once

#include "report/subject.hpp"

namespace inlier::report {

/// `name` is among the fit's `figure_names`.
Figure draw(const Subject& subject, std::string_view name);
std::vector<std::string> figure_names(const Fit::Contents& fit);

/// Throws `Error`, with the reason, if the priors give no curves.
Figure draw_prior(const Subject& subject);

}  // namespace inlier::report
