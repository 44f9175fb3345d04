// The finished groups of a catalogue, appended to one file as they come.
#pragma once

#include <filesystem>
#include <mutex>

#include "catalogue/record.hpp"
#include "support/descriptor.hpp"

namespace inlier::catalogue {

/// Several threads may use it, each for groups of its own.
class Journal {
 public:
  enum class Access : std::uint8_t { read, write };

  /// Finds the records up to the first that is cut short or damaged. Writing goes on from there.
  Journal(const std::filesystem::path& file, std::size_t groups, Access access);
  /// In a temporary file that has no name.
  explicit Journal(std::size_t groups);

  [[nodiscard]] bool has(std::size_t group) const { return places_[group] != absent; }
  /// How many it had when it was opened.
  [[nodiscard]] std::size_t found() const { return found_; }

  void append(const GroupResult& result, std::size_t group);
  [[nodiscard]] GroupResult read(std::size_t group) const;
  /// Some of a group's `points`, from the one numbered `first`.
  void read_points(std::size_t group, std::size_t first, std::span<double> points) const;

 private:
  static constexpr std::uint64_t absent = -1;

  [[nodiscard]] std::string record_at(std::uint64_t place) const;

  Descriptor file_;
  std::vector<std::uint64_t> places_;
  std::vector<std::uint32_t> points_at_;  ///< Within each record.
  std::size_t found_ = 0;
  std::mutex mutex_;
  std::uint64_t end_ = 0;
};

}  // namespace inlier::catalogue
