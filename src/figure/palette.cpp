#include "figure/palette.hpp"

#include <array>
#include <cmath>

namespace inlier::figure {

Colour blend(Colour first, Colour second, double share) {
  Colour mixed;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const double channel =
        std::lerp((first.rgb >> shift) & 0xFFU, (second.rgb >> shift) & 0xFFU, share);
    mixed.rgb |= static_cast<std::uint32_t>(std::lround(channel)) << shift;
  }
  return mixed;
}

Series series(std::size_t index) {
  // After Okabe and Ito, ordered so that neighbours differ in lightness.
  constexpr std::array<std::uint32_t, 8> colours = {blue.rgb, 0xE69F00, green.rgb, 0xCC79A7,
                                                    0x56B4E9, 0xD55E00, ink.rgb,   0x999999};
  constexpr std::array markers = {Marker::circle, Marker::square, Marker::triangle,
                                  Marker::diamond};
  const std::array<std::vector<double>, 4> dashes = {{{}, {8, 3}, {3.5, 2.5}, {9, 3, 2, 3}}};
  const std::size_t shape = (index + index / colours.size()) % markers.size();
  return {{colours.at(index % colours.size())}, markers.at(shape), dashes.at(shape)};
}

}  // namespace inlier::figure
