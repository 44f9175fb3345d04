#include "table/text/blocks.hpp"

#include <fmt/format.h>

#include "inlier/error.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

// Small enough to stay in a core's cache between being read and being parsed.
constexpr std::size_t block_size = std::size_t{384} << 10;

}  // namespace

std::size_t last_line_end(std::string_view text, std::size_t limit) {
  const std::size_t end = text.substr(0, limit).find_last_of("\r\n");
  if (end == std::string_view::npos) return 0;
  if (text[end] == '\n') return end + 1;
  if (end + 1 == text.size()) return last_line_end(text, end);
  return text[end + 1] == '\n' ? end + 2 : end + 1;
}

void unify_line_ends(std::string& text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

std::string_view first_line(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

void refuse_long_line(const std::string& source, std::size_t line) {
  throw Error(fmt::format("{}, line {}: the line is longer than the limit of {} MiB", source, line,
                          longest_line / mebibyte));
}

void refuse_nul(const std::string& source, std::size_t line) {
  throw Error(fmt::format("{}, line {}: a zero byte shows that this is not UTF-8 text. {}", source,
                          line,
                          line == 1 ? "If it was saved as \"Unicode\", add --encoding utf-16."
                                    : "The file may be damaged."));
}

bool Blocks::next(Block& block) {
  if (ended_) return false;
  std::string& text = block.text;
  std::size_t size = held_back_.size();
  const bool is_small = size == 0 && input_.peek(longest_footer).size() < longest_footer;
  const std::size_t step = is_small ? longest_footer : block_size;
  text.resize(size + step);
  held_back_.copy(text.data(), size);
  std::size_t cut = 0;
  while (cut == 0 && !ended_) {
    text.resize(size + step);
    const std::size_t more = input_.read(std::span(text).subspan(size));
    size += more;
    ended_ = more < step;
    cut = ended_ ? size : last_line_end(text, size - longest_footer);
    block.overlong = size > longest_line && text.find_first_of("\r\n") > longest_line;
    ended_ = ended_ || block.overlong;
  }
  held_back_.assign(text, cut, size - cut);
  text.resize(cut);
  block.last = ended_;
  block.unterminated = cut > 0 && text.back() != '\n' && text.back() != '\r';
  if (block.unterminated) text += '\n';
  return true;
}

}  // namespace inlier::table
