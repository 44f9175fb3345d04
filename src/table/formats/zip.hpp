// The members of a zip archive in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "table/input.hpp"

struct zip;

namespace inlier::table {

class Zip {
 public:
  explicit Zip(Input& input);
  Zip(const Zip&) = delete;
  Zip& operator=(const Zip&) = delete;
  ~Zip();

  [[nodiscard]] bool has(const std::string& member) const;
  /// It must not outlive the archive. All members together count toward the limit on expansion.
  Input open(const std::string& member);
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  std::string source_;
  std::string bytes_;
  zip* archive_ = nullptr;
  std::uint64_t expanded_ = 0;
};

}  // namespace inlier::table
