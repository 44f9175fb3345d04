// CRC-32, which is the same on every machine and in every release.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace inlier {

class Checksum {
 public:
  template <typename Item>
  Checksum& add(std::span<const Item> items) {
    // A null pointer would start it anew.
    if (items.empty()) return *this;
    value_ = crc32_z(value_, reinterpret_cast<const Bytef*>(items.data()), items.size_bytes());
    return *this;
  }
  /// With its length, so that "ab" then "c" differs from "a" then "bc".
  Checksum& add_text(std::string_view text) {
    const std::uint64_t length = text.size();
    return add(std::span(&length, 1)).add(std::span(text));
  }
  [[nodiscard]] std::uint32_t value() const { return static_cast<std::uint32_t>(value_); }

 private:
  uLong value_ = 0;
};

}  // namespace inlier
