// Writes a figure as SVG.
#pragma once

#include "inlier/figure.hpp"

namespace inlier::figure {

/// The element alone, for a page. Its identifiers begin with the figure's name.
std::string svg_element(const Figure& figure, std::string_view attributes);

}  // namespace inlier::figure
