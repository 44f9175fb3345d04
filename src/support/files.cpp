#include "support/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "inlier/error.hpp"

namespace inlier {

std::ifstream open_to_read(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw Error(file.string() + " is a folder, not a file");
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw Error(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return stream;
}

std::string read_start(const std::filesystem::path& file, std::size_t most) {
  std::ifstream stream = open_to_read(file);
  std::string text;
  for (char c = 0; text.size() < most && stream.get(c);) text.push_back(c);
  if (stream.bad()) throw Error("reading " + file.string() + " failed");
  return text;
}

}  // namespace inlier
