// Units, as headers write them.
#pragma once

#include <cstdint>
#include <string_view>

namespace inlier::table {

struct NameAndUnit {
  std::string_view name;
  std::string_view unit;
};

/// "flux (mJy)", "flux[mJy]" and "flux / mJy" are flux in mJy. Any other name stays whole.
NameAndUnit split_unit(std::string_view name);

bool is_bracketed(std::string_view cell);
/// Without brackets; empty for a dash or another way to say that there is none.
std::string_view unit_in(std::string_view cell);

enum class UnitLikeness : std::uint8_t {
  none,
  maybe,   ///< "m" or "day", which also name columns.
  surely,  ///< "mJy", "km/s" or "[s]".
};
UnitLikeness unit_likeness(std::string_view cell);

}  // namespace inlier::table
