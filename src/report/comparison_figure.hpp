// The figure of a comparison.
#pragma once

#include <list>

#include "inlier/compare.hpp"
#include "report/subject.hpp"

namespace inlier::report {

/// One for each model, each with the options that are its own. Throws `Error` for bad options.
std::list<Subject> subjects_of(const Comparison& comparison, const FigureOptions& options,
                               const std::atomic<bool>* interrupt);
/// It sets the subjects' horizontal axis and labels to be the same.
Figure draw_comparison(const Comparison& comparison, std::list<Subject>& subjects);

}  // namespace inlier::report
