// Measuring text without a font, and making it fit.
#pragma once

#include <string_view>

#include "inlier/figure.hpp"

namespace inlier::figure {

inline constexpr double line_spacing = 1.3;  ///< In font sizes, as is `script_size`.
inline constexpr double script_size = 0.75;

Text plain(std::string_view characters);
Text operator+(Text first, const Text& second);
/// A number's hyphens as minus signs.
std::string with_minus(std::string_view number);
Text power_of_ten(int exponent);
/// The characters alone, with _ or ^ before each script.
std::string flattened(const Text& text);

/// Enough for any usual sans-serif font.
double width_of(const Text& text, double size);
double width_of(const std::vector<Text>& lines, double size);

/// If the lines would be too many, its middle gives way to an ellipsis.
std::vector<Text> wrapped(const Text& text, double size, double width, std::size_t most_lines);
Text shortened(const Text& text, double size, double width);

}  // namespace inlier::figure
