#include "store/staged_folder.hpp"

#include <fmt/format.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): mkdtemp is POSIX.
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "inlier/error.hpp"

namespace inlier::store {

namespace fs = std::filesystem;

namespace {

// mkdtemp makes a private folder; one inside it has the permissions that the user's umask gives.
constexpr std::string_view inner = "fit";
constexpr std::string_view scratch_pattern = ".inlier-XXXXXX";

}  // namespace

void fail_to_write(const fs::path& path) {
  throw Error(
      fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
}

fs::path nearest_existing(const fs::path& folder) {
  fs::path place = fs::absolute(folder);
  while (!fs::exists(place)) place = place.parent_path();
  return place;
}

StagedFolder::StagedFolder(fs::path folder) : folder_(std::move(folder)) {
  if (!folder_.has_filename() && folder_.has_relative_path()) folder_ = folder_.parent_path();
  // Beside or inside the folder, it is on the same file system, so that renaming is atomic.
  std::string pattern = (nearest_existing(folder_) / scratch_pattern).string();
  if (mkdtemp(pattern.data()) == nullptr) fail_to_write(folder_);
  scratch_ = pattern;
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

void StagedFolder::remove_abandoned(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_scratch = name.size() == scratch_pattern.size() &&
                            name.starts_with(scratch_pattern.substr(0, scratch_pattern.find('X')));
    std::error_code ignored;
    if (!is_scratch || entry.is_symlink() || !entry.is_directory()) continue;
    fs::remove_all(entry.path() / inner, ignored);
    fs::remove(entry.path(), ignored);
  }
}

void StagedFolder::write(const std::string& path,
                         const std::function<void(std::ostream&)>& contents) {
  fs::create_directories((scratch_ / inner / path).parent_path());
  std::ofstream out(scratch_ / inner / path, std::ios::binary);
  if (out) contents(out);
  out.close();
  if (!out) fail_to_write(folder_ / path);
  paths_.push_back(path);
}

void StagedFolder::write(const std::map<std::string, std::string>& contents_by_path) {
  for (const auto& entry : contents_by_path) {
    write(entry.first, [&](std::ostream& out) { out << entry.second; });
  }
}

void StagedFolder::commit() {
  if (fs::exists(folder_)) {
    // Whatever could fail is tried before anything is replaced.
    for (const std::string& path : paths_) {
      const fs::path place = (folder_ / path).parent_path();
      fs::create_directories(place);
      if (access(place.c_str(), W_OK | X_OK) != 0) fail_to_write(folder_ / path);
    }
    for (const std::string& path : paths_) fs::rename(scratch_ / inner / path, folder_ / path);
  } else {
    fs::create_directories(fs::absolute(folder_).parent_path());
    fs::rename(scratch_ / inner, folder_);
  }
}

}  // namespace inlier::store
