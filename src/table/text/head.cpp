#include "table/text/head.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/limits.hpp"
#include "table/text/blocks.hpp"
#include "table/text/cursor.hpp"

namespace inlier::table {
namespace {

// So many lines in a row that are mostly digits can only be the data.
constexpr std::size_t enough_rows = 100;
constexpr std::size_t enough_long_rows = 5;
constexpr std::size_t enough_bytes = std::size_t{1} << 18;

bool is_mostly_digits(std::string_view line) {
  return std::ranges::count_if(line, is_digit) > std::ranges::count_if(line, is_letter);
}

}  // namespace

Head::Head(Input& input, std::size_t first_wanted) : source_(input.source()) {
  for (std::size_t size = longest_footer;; size *= 4) {
    text_ = input.peek(size);
    const bool whole = text_.size() < size;
    const std::size_t end = whole ? text_.size() : last_line_end(text_, size);
    const bool overlong = text_.size() - end > longest_line;
    const bool has_nul = text_.find('\0', end) != std::string::npos;
    text_.resize(end);
    unify_line_ends(text_);
    if (!text_.empty() && text_.back() != '\n') text_ += '\n';
    if (split_into_lines(first_wanted) || whole) return;
    if (has_nul) refuse_nul(source_, lines_.size() + 1);
    if (overlong) refuse_long_line(source_, lines_.size() + 1);
    limited_ = size >= longest_head;
    if (limited_) return;
  }
}

// Says whether they are enough.
bool Head::split_into_lines(std::size_t first_wanted) {
  lines_.clear();
  std::size_t filled = 0;
  std::size_t run = 0;
  std::size_t run_bytes = 0;
  for (std::size_t at = 0; at < text_.size();) {
    const std::string_view line = first_line(std::string_view(text_).substr(at));
    lines_.push_back(line);
    at = text_.find('\n', at + line.size()) + 1;
    if (line.contains('\0')) refuse_nul(source_, lines_.size());
    if (line.size() > longest_line) refuse_long_line(source_, lines_.size());
    const bool counts = lines_.size() > first_wanted && !trimmed(line).empty() && !is_comment(line);
    if (counts) {
      ++filled;
      run = is_mostly_digits(line) ? run + 1 : 0;
      run_bytes = run == 0 ? 0 : run_bytes + line.size();
    }
    limited_ = filled == most_lines_above_rows || lines_.size() == most_lines_in_head;
    if (limited_ || run >= (run_bytes > enough_bytes ? enough_long_rows : enough_rows)) {
      text_.resize(at);
      return true;
    }
  }
  return false;
}

std::size_t Head::offset(std::size_t line) const {
  return line < lines_.size() ? static_cast<std::size_t>(lines_[line].data() - text_.data())
                              : text_.size();
}

std::string Head::limit_met() const {
  if (!limited_) return "";
  return fmt::format(" in its first {} lines, which is the limit on what may stand above them",
                     lines_.size());
}

std::string Head::place(std::size_t line) const {
  return fmt::format("{}, line {}", source_, line + 1);
}

}  // namespace inlier::table
