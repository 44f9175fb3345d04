#include "language/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inlier/error.hpp"
#include "support/text.hpp"

namespace inlier::language {

std::string Source::annotate(Span span, std::string_view message) const {
  constexpr std::size_t context = 120;
  const std::string_view all = text;
  const std::size_t begin = std::min(span.begin, all.size());
  const std::size_t line_begin = all.substr(0, begin).rfind('\n') + 1;  // npos wraps to 0.
  const std::size_t line_end = std::min(all.find_first_of("\r\n", begin), all.size());
  const std::size_t shown_begin = begin - std::min(begin - line_begin, context);
  const std::size_t shown_end = std::min(line_end, begin + context);
  const auto width = [&](std::size_t from, std::size_t to) {
    return character_count(all.substr(from, to - from));
  };
  std::string shown(all.substr(shown_begin, shown_end - shown_begin));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  const std::size_t marks = width(begin, std::clamp(span.end, begin, shown_end));
  return fmt::format("{}, line {}, column {}: {}\n    {}\n    {}{}", name,
                     std::ranges::count(all.substr(0, begin), '\n') + 1,
                     width(line_begin, begin) + 1, message, shown,
                     std::string(width(shown_begin, begin), ' '),
                     std::string(std::max<std::size_t>(marks, 1), '^'));
}

void Source::fail(Span span, std::string_view message) const {
  throw Error(annotate(span, message));
}

}  // namespace inlier::language
