// The model that a fit would have had if it trusted every point.
#pragma once

#include <span>

#include "language/syntax.hpp"

namespace inlier::language {

/// Each `outliers(…)` gives way to its good side, `known_outliers` goes, and so does whatever
/// `require` and the observations then no longer need. Those are the statements at the given spans.
Syntax trusting(Syntax syntax, std::span<const Span> observations);

}  // namespace inlier::language
