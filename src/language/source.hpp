// Model text, and errors that point into it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace inlier::language {

/// Bytes [begin, end) of the text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Source {
  std::string text;
  std::string name = "the model";

  [[nodiscard]] std::string_view excerpt(Span span) const {
    return std::string_view(text).substr(span.begin, span.end - span.begin);
  }
  /// "name, line 2, column 7: message", then that line with the span underlined.
  [[nodiscard]] std::string annotate(Span span, std::string_view message) const;
  [[noreturn]] void fail(Span span, std::string_view message) const;
};

}  // namespace inlier::language
