// Narrow features, such as spectral lines, which a thinned table would pass over.
#pragma once

#include "rough/sample.hpp"

namespace inlier::rough {

/// Adds to `chosen` some of `all` from around the places where neighbouring rows stand out
/// together.
RowChoice with_features(const Curves& curves, const RowChoice& all, RowChoice chosen);

}  // namespace inlier::rough
