// Whether a value meets a requirement, and what to say if it does not.
#pragma once

#include <string>

#include "model/definition.hpp"

namespace inlier::model {

bool satisfies(Rule rule, double value);
std::string complaint(const Requirement& requirement, double value);

}  // namespace inlier::model
