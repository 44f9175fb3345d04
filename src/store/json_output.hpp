// The JSON of a result without its closing brace, so that more keys can follow.
#pragma once

#include <ostream>
#include <span>

#include "inlier/compare.hpp"

namespace inlier::store {

/// If there are `rows`, they are where its own stand in a larger table, and they number them.
void write_unclosed(std::ostream& out, const Fit::Contents& fit,
                    std::span<const std::uint32_t> rows = {});
void write_unclosed(std::ostream& out, const Comparison& comparison,
                    std::span<const std::uint32_t> rows = {});

}  // namespace inlier::store
