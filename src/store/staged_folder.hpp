// Files written out of sight, and moved into a folder only when all are complete.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace inlier::store {

/// The folder itself, or the nearest above it that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& folder);

/// With the reason that `errno` gives.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

class StagedFolder {
 public:
  explicit StagedFolder(std::filesystem::path folder);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  /// Removes whatever was not committed.
  ~StagedFolder();
  /// What a killed process left in a folder that no other is writing to.
  static void remove_abandoned(const std::filesystem::path& folder);

  /// `path` is relative to the folder.
  void write(const std::string& path, const std::function<void(std::ostream&)>& contents);
  void write(const std::map<std::string, std::string>& contents_by_path);
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  /// A new folder appears in one step. In an existing one the files are renamed in the order they
  /// were written, and any others stay where they are.
  void commit();

 private:
  std::filesystem::path folder_;
  std::filesystem::path scratch_;
  std::vector<std::string> paths_;
};

}  // namespace inlier::store
