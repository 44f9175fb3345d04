// The syntax tree of a model.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "language/source.hpp"

namespace inlier::language {

struct Node {
  enum class Kind : std::uint8_t {
    number,
    text,        ///< "HARPS"
    name,        ///< alpha
    argument,    ///< Of the function that is being defined. `number` is its place.
    indexed,     ///< offset[children…]
    call,        ///< normal(children…)
    unary,       ///< `word` is - or not.
    binary,      ///< `word` is + - * / ^ and or.
    comparison,  ///< children[0] < children[1] <= children[2] …
  };

  Kind kind = Kind::number;
  Span span;
  std::string word;
  double number = 0;
  std::vector<Node> children;
  /// In a call, the argument's name, if given. In a comparison, the operator before the operand.
  std::string label;
  int height = 1;
};

struct Statement {
  enum class Kind : std::uint8_t { distributed, definition, function, require, known_outliers };

  Kind kind = Kind::distributed;
  Span span;
  Node left;  ///< A call, for a function. Unused by `require` and `known_outliers`.
  Node right;
};

struct Syntax {
  Source source;
  std::vector<Statement> statements;
};

/// How tightly operators bind, loosest first.
enum class Level : std::uint8_t {
  either,
  both,
  negation,
  comparison,
  sum,
  product,
  sign,
  power,
  atom
};

constexpr Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

/// `Level::atom` for anything that is not an infix operator.
constexpr Level infix_level(std::string_view word) {
  if (word == "or") return Level::either;
  if (word == "and") return Level::both;
  if (word == "+" || word == "-") return Level::sum;
  if (word == "*" || word == "/") return Level::product;
  if (word == "^") return Level::power;
  const bool compares =
      word == "<" || word == "<=" || word == ">" || word == ">=" || word == "==" || word == "!=";
  return compares ? Level::comparison : Level::atom;
}

}  // namespace inlier::language
