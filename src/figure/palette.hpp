// Colours that stay apart for colour-blind readers. Where they would not in grey, a marker or a
// dash pattern differs too.
#pragma once

#include <cstddef>

#include "inlier/figure.hpp"

namespace inlier::figure {

inline constexpr Colour ink{0x1A1A1A};
inline constexpr Colour paper{0xFFFFFF};
inline constexpr Colour grey{0x8A8A8A};
inline constexpr Colour blue{0x1F4E8C};
inline constexpr Colour amber{0xF9B233};
inline constexpr Colour vermilion{0xC8431B};
inline constexpr Colour rose{0xEE4C86};  ///< Shows on both white and `blue`.
inline constexpr Colour green{0x00876C};

constexpr Colour faded(Colour colour, double opacity) { return {colour.rgb, opacity}; }
/// `share` of the way from the first to the second.
Colour blend(Colour first, Colour second, double share);

/// For a group, a chain or a model. Colours repeat after eight, but then with other markers.
struct Series {
  Colour colour;
  Marker marker;
  std::vector<double> dashes;
};
Series series(std::size_t index);

}  // namespace inlier::figure
