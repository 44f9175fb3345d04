#include "gpu/kernel_cache.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/checksum.hpp"

namespace inlier::gpu {
namespace {

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:08x}", Checksum().add_text(bytes).value());
}

}  // namespace

std::filesystem::path kernel_folder() {
  for (const auto& [variable, within] : {std::pair("XDG_CACHE_HOME", "inlier/kernels"),
                                         std::pair("HOME", ".cache/inlier/kernels")}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && base[0] == '/') return std::filesystem::path(base) / within;
  }
  return {};
}

// A file holds the whole recipe, the image's checksum and the image. So two recipes with one
// checksum cannot be confused, and one that another process is writing is not used.
std::string cached(const std::filesystem::path& folder, const std::string& recipe,
                   const std::function<std::string()>& make) {
  if (folder.empty()) return make();
  const std::filesystem::path file = folder / checksum_of(recipe);
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string_view found = contents.view();
  std::string image(found.substr(std::min(found.size(), recipe.size() + checksum_of("").size())));
  if (found.starts_with(recipe + checksum_of(image))) return image;

  image = make();
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  std::ofstream(file, std::ios::binary) << recipe << checksum_of(image) << image;
  return image;
}

}  // namespace inlier::gpu
