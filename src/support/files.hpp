// Opening a file to read, with the reason if that fails.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>

namespace inlier {

std::ifstream open_to_read(const std::filesystem::path& file);

/// The file's first bytes, up to `most`.
std::string read_start(const std::filesystem::path& file, std::size_t most);

}  // namespace inlier
