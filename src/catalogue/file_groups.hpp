// Groups that are files.
#pragma once

#include <filesystem>

#include "catalogue/source.hpp"

namespace inlier::catalogue {

struct LabelledFile {
  std::string label;
  std::string path;
};

/// In the order of their labels. A folder stands for its files, but for hidden ones and any README.
std::vector<LabelledFile> labelled(const std::vector<std::filesystem::path>& paths);

Groups groups_of(std::vector<LabelledFile> files, const ReadOptions& options,
                 const std::vector<std::string>& conditions);

}  // namespace inlier::catalogue
