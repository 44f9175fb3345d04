#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "inlier/table.hpp"

namespace inlier {

namespace catalogue {
class Source;
}

/// The objects of a catalogue, in the order of their labels. Copies share them.
class Groups {
 public:
  /// One for each distinct value that these columns have in the selected rows.
  static Groups by(const Table& table, const std::vector<std::string>& columns);
  /// One for each file, labelled by its name. A folder stands for the files in it. Each is read
  /// when it is fitted, and only its rows that meet the conditions count.
  static Groups of_files(const std::vector<std::filesystem::path>& paths,
                         const ReadOptions& options = {},
                         const std::vector<std::string>& conditions = {});

  explicit Groups(std::shared_ptr<const catalogue::Source> source) : source_(std::move(source)) {}

  [[nodiscard]] std::size_t size() const;
  /// With a comma between the cells of several columns.
  [[nodiscard]] std::string label(std::size_t group) const;
  /// Throws `Error` if there is none.
  [[nodiscard]] std::size_t find(std::string_view label) const;

  [[nodiscard]] const catalogue::Source& source() const { return *source_; }

 private:
  std::shared_ptr<const catalogue::Source> source_;
};

}  // namespace inlier
