// Model text to tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "language/source.hpp"

namespace inlier::language {

struct Token {
  /// Keywords are symbols. So is ";", which a line end also becomes.
  enum class Kind : std::uint8_t { number, text, name, symbol, end };

  Kind kind = Kind::end;
  Span span;
  std::string word;
  double number = 0;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return kind == Kind::symbol && word == symbol;
  }
};

/// The last token is `Kind::end`.
std::vector<Token> tokenise(const Source& source);

/// Whether a name can be written without backticks.
bool is_plain_name(std::string_view name);

}  // namespace inlier::language
