// An open file that several threads may read and write, each at a place of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace inlier {

/// Every failure throws `Error`, with the file's name and the reason.
class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(const std::filesystem::path& path, int flags);
  /// It has no name, so it goes with the process.
  static Descriptor temporary();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const;
  void read(std::uint64_t place, std::span<std::byte> bytes) const;
  void write(std::uint64_t place, std::span<const std::byte> bytes) const;
  void truncate(std::uint64_t size) const;
  /// Until it is closed. False if another holds the lock.
  [[nodiscard]] bool lock() const;

 private:
  Descriptor(int number, std::string name);
  [[noreturn]] void fail(std::string_view action) const;

  int number_;
  std::string name_;
};

}  // namespace inlier
