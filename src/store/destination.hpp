// Which files a save may replace or remove: only those that inlier wrote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "store/staged_folder.hpp"

namespace inlier::store {

/// The paths, within a folder, that one kind of result is saved under.
struct Destination {
  enum class Kind : std::uint8_t { fit, comparison, check, catalogue };

  std::filesystem::path folder;
  Kind kind = Kind::fit;
  std::vector<std::string> needed;
  std::vector<std::string> outdated;  ///< An earlier save's are removed, unless written anew.

  /// Throws `Error` if it cannot be written, or a user's file is in the way.
  void check() const;
  /// Checks, has `write` fill the folder out of sight, and then moves the files in.
  void fill(const std::function<void(StagedFolder&)>& write) const;
};

bool holds_a_catalogue(const std::filesystem::path& folder);

/// Whether the file exists, and is part of something that inlier saved.
bool is_ours(const std::filesystem::path& file);

}  // namespace inlier::store
