// Users' text made safe to write into XML or HTML.
#pragma once

#include <string>
#include <string_view>

namespace inlier::figure {

/// Bytes that are not UTF-8, and characters that XML forbids, become U+FFFD.
std::u32string code_points(std::string_view text);
std::string utf8(std::u32string_view text);

/// For an element's content or a quoted attribute.
std::string escaped(std::string_view text);

/// Near the start of every figure and page, so that a user's own file is never taken for one.
inline constexpr std::string_view signature = "Drawn by inlier, which may replace this file.";

}  // namespace inlier::figure
