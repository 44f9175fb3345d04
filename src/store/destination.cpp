#include "store/destination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "figure/markup.hpp"
#include "inlier/error.hpp"
#include "store/json_fields.hpp"
#include "store/saved_format.hpp"
#include "support/files.hpp"

namespace inlier::store {
namespace {

namespace fs = std::filesystem;

bool begins_with(const fs::path& file, std::string_view signature) {
  return fs::is_regular_file(file) && read_start(file, signature.size()) == signature;
}

// Whether the file is a JSON object of ours, with something under this key.
bool lists(const fs::path& file, const char* key) {
  if (!begins_with(file, json_signature)) return false;
  const auto json = nlohmann::json::parse(open_to_read(file), nullptr, /*allow_exceptions=*/false);
  return json.contains(key) && !json[key].empty();
}

bool holds_a_fit(const fs::path& folder) {
  return begins_with(folder / summary_file, json_signature) &&
         (fs::exists(folder / draws_file) || fs::exists(folder / points_file));
}

[[noreturn]] void refuse(const fs::path& folder, std::string_view reason) {
  throw Error(fmt::format("cannot save to '{}': {}", folder.string(), reason));
}

template <typename Action>
void with_clear_errors(const fs::path& folder, Action action) {
  try {
    action();
  } catch (const fs::filesystem_error& error) {
    refuse(folder, error.code().message());
  }
}

// A link could lead to another file system, where files cannot be moved in at one stroke.
std::optional<fs::path> obstacle_to(const fs::path& folder, const fs::path& path) {
  fs::path so_far;
  for (const fs::path& part : path) {
    so_far /= part;
    const fs::file_status status = fs::symlink_status(folder / so_far);
    if (!fs::exists(status)) break;
    if (so_far == path ? !is_ours(folder / path) : !fs::is_directory(status)) return so_far;
  }
  return std::nullopt;
}

void refuse_obstacles(const fs::path& folder, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (const std::optional<fs::path> obstacle = obstacle_to(folder, path)) {
      refuse(folder,
             fmt::format(
                 "its {} is not part of an earlier fit and would be lost. Choose another folder.",
                 obstacle->string()));
    }
  }
}

}  // namespace

bool holds_a_catalogue(const fs::path& folder) {
  return begins_with(folder / catalogue_file, json_signature);
}

bool is_ours(const fs::path& file) {
  constexpr std::size_t longest_preamble = 200;
  if (!fs::is_regular_file(fs::symlink_status(file))) return false;
  const fs::path folder = file.parent_path();
  const std::string name = file.filename();
  if (name.ends_with(".svg") || name.ends_with(".html") || name.ends_with(".dot")) {
    return read_start(file, longest_preamble).contains(figure::signature);
  }
  if (name == comparison_file) return begins_with(file, comparison_signature);
  if (name == catalogue_file || name == journal_file || name == results_file) {
    return holds_a_catalogue(folder);
  }
  if (name == points_file && holds_a_catalogue(folder)) return true;
  if (name == options_file) return begins_with(file, json_signature);
  if (name == overlay_file) return lists(folder / options_file, "overlay");
  if (name == correlations_file)
    return holds_a_fit(folder) && lists(folder / summary_file, "correlated");
  const bool of_evidence = name == dead_points_file || name == dead_names_file;
  return holds_a_fit(folder) && (!of_evidence || lists(folder / summary_file, "evidence"));
}

void Destination::check() const {
  with_clear_errors(folder, [&] {
    if (const fs::path place = nearest_existing(folder); !fs::is_directory(place)) {
      refuse(folder, place.string() + " is a file, not a folder");
    }
    for (const auto& [other, is_there, name] :
         {std::tuple(Kind::fit, holds_a_fit(folder), "fit"),
          std::tuple(Kind::comparison, is_ours(folder / comparison_file), "comparison"),
          std::tuple(Kind::catalogue, holds_a_catalogue(folder), "catalogue")}) {
      if (!is_there || other == kind) continue;
      refuse(
          folder,
          fmt::format("it holds a saved {}, whose page this would replace. Choose another folder.",
                      name));
    }
    refuse_obstacles(folder, needed);
    const StagedFolder writable(folder);
  });
}

void Destination::fill(const std::function<void(StagedFolder&)>& write) const {
  check();
  with_clear_errors(folder, [&] {
    StagedFolder staged(folder);
    write(staged);
    refuse_obstacles(folder, staged.paths());
    std::vector<fs::path> stale;
    for (const std::string& path : outdated) {
      if (!std::ranges::contains(staged.paths(), path) && !obstacle_to(folder, path) &&
          fs::exists(folder / path)) {
        stale.push_back(folder / path);
      }
    }
    staged.commit();
    for (const fs::path& file : stale) fs::remove(file);
  });
}

}  // namespace inlier::store
