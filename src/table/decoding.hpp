// Inputs that undo gzip, or another character encoding. Each needs its own input to outlive it.
#pragma once

#include <cstdint>
#include <string>

#include "table/input.hpp"

namespace inlier::table {

Input gunzipped(Input& compressed);
Input as_utf8(Input& encoded, const std::string& encoding);

/// Throws `Error` if so many bytes came of too few.
void check_expansion(std::uint64_t compressed, std::uint64_t expanded, const std::string& source);

}  // namespace inlier::table
