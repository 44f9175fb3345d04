// The labels that users write for their axes.
#pragma once

#include <map>
#include <string_view>

#include "inlier/figure.hpp"

namespace inlier::figure {

/// Reads the part of TeX that labels use: named symbols, scripts, braces and dollar signs. Throws
/// `Error` for any other command.
Text parse_label(std::string_view label);

/// The name's label if it has one, else the name as it is. "p[3]" may take the label of "p".
Text label_for(const std::string& name, const std::map<std::string, std::string>& labels);

}  // namespace inlier::figure
