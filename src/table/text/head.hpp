// The first lines of a text, from which its format and layout are told.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/input.hpp"

namespace inlier::table {

/// Leaves the input where it was. Line `i` here is line `i + 1` in messages.
class Head {
 public:
  /// The lines before `first_wanted` count toward no limit but that on size.
  explicit Head(Input& input, std::size_t first_wanted = 0);
  Head(const Head&) = delete;
  Head& operator=(const Head&) = delete;

  [[nodiscard]] std::span<const std::string_view> lines() const { return lines_; }
  /// The bytes before a line, or before the one after the last.
  [[nodiscard]] std::size_t offset(std::size_t line) const;
  /// From a line to the end, which is a line end.
  [[nodiscard]] std::string_view from(std::size_t line) const {
    return std::string_view(text_).substr(offset(line));
  }
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] std::string place(std::size_t line) const;
  /// " in its first 2500 lines, …" if it ends because of one; else empty.
  [[nodiscard]] std::string limit_met() const;

 private:
  bool split_into_lines(std::size_t first_wanted);

  std::string source_;
  bool limited_ = false;
  std::string text_;
  std::vector<std::string_view> lines_;
};

}  // namespace inlier::table
