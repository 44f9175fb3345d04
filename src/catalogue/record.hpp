// A group's result as bytes. docs/catalogues.md describes the format.
#pragma once

#include <optional>
#include <string>

#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

/// Then come the summary, in CBOR, and the points.
struct RecordHead {
  std::uint32_t checksum = 0;  ///< Of all that follows it.
  std::uint32_t group = 0;
  std::uint64_t summary_bytes = 0;
  std::uint64_t point_bytes = 0;

  /// Nothing unless a whole record fits in the bytes that are `left`, which begin with `start`.
  static std::optional<RecordHead> of(std::string_view start, std::uint64_t left);
  [[nodiscard]] std::uint64_t points_at() const { return sizeof(RecordHead) + summary_bytes; }
  [[nodiscard]] std::uint64_t size() const { return points_at() + point_bytes; }
};

/// Without its points and its JSON: all that the table and the overview need.
GroupResult summary_of(GroupResult result);

std::string encode(const GroupResult& result, std::size_t group);
bool is_intact(std::string_view record);
/// The record is intact.
GroupResult decode(std::string_view record);

}  // namespace inlier::catalogue
