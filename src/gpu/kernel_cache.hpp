// Compiled kernels, kept on disk between runs.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace inlier::gpu {

/// inlier/kernels in the user's cache folder; empty if there is none.
std::filesystem::path kernel_folder();

/// What `make` gave for this recipe. A file that is damaged or cannot be written costs only time.
std::string cached(const std::filesystem::path& folder, const std::string& recipe,
                   const std::function<std::string()>& make);

}  // namespace inlier::gpu
