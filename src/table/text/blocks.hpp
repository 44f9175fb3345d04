// Text in pieces that end with a line.
#pragma once

#include <string>
#include <string_view>

#include "table/input.hpp"

namespace inlier::table {

/// Where the last whole line ends, of those that end within the first `limit` bytes; or 0.
std::size_t last_line_end(std::string_view text, std::size_t limit);
/// Turns each CR that has no LF after it into one. Nothing moves.
void unify_line_ends(std::string& text);
/// Of text that starts with a line, without its CR or LF.
std::string_view first_line(std::string_view text);

[[noreturn]] void refuse_long_line(const std::string& source, std::size_t line);
[[noreturn]] void refuse_nul(const std::string& source, std::size_t line);

struct Block {
  std::string text;
  bool last = false;
  bool unterminated = false;  ///< The file lacked the final line end, which `text` has.
  bool overlong = false;      ///< Its first line is past the limit.
};

class Blocks {
 public:
  explicit Blocks(Input& input) : input_(input) {}

  /// False when there is none left. The last one is long enough to hold any footer.
  bool next(Block& block);

 private:
  Input& input_;
  std::string held_back_;
  bool ended_ = false;
};

}  // namespace inlier::table
