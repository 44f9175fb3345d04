// Reads the graphical model off a model's statements.
#pragma once

#include "figure/diagram.hpp"
#include "report/subject.hpp"

namespace inlier::report {

figure::Diagram diagram_of(const Subject& subject);

}  // namespace inlier::report
