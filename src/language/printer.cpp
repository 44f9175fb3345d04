#include "language/printer.hpp"

#include <fmt/format.h>

#include "language/lexer.hpp"

namespace inlier::language {
namespace {

Level level_of(const Node& node) {
  if (node.kind == Node::Kind::unary) return node.word == "-" ? Level::sign : Level::negation;
  const bool infix = node.kind == Node::Kind::binary || node.kind == Node::Kind::comparison;
  return infix ? infix_level(node.word) : Level::atom;
}

std::string bracketed(const Node& node, Level loosest) {
  return level_of(node) < loosest ? "(" + print(node) + ")" : print(node);
}

std::string arguments(const Node& node) {
  std::string text;
  for (const Node& child : node.children) {
    if (!text.empty()) text += ", ";
    if (!child.label.empty()) text += print_name(child.label) + "=";
    text += print(child);
  }
  return text;
}

std::string infix(const Node& node) {
  const Level level = level_of(node);
  if (level == Level::power) {
    return bracketed(node.children[0], Level::atom) + "^" +
           bracketed(node.children[1], Level::sign);
  }
  const bool compares = level == Level::comparison;
  const std::string_view gap = level == Level::product ? "" : " ";
  std::string text = bracketed(node.children[0], compares ? tighter(level) : level);
  for (std::size_t i = 1; i < node.children.size(); ++i) {
    const Node& child = node.children[i];
    text += fmt::format("{0}{1}{0}{2}", gap, compares ? child.label : node.word,
                        bracketed(child, tighter(level)));
  }
  return text;
}

}  // namespace

std::string print_name(std::string_view name) {
  return is_plain_name(name) ? std::string(name) : fmt::format("`{}`", name);
}

std::string print(const Node& node) {
  switch (node.kind) {
    case Node::Kind::number: return node.word;
    case Node::Kind::text:
      return fmt::format("{0}{1}{0}", node.word.contains('"') ? '\'' : '"', node.word);
    case Node::Kind::argument:
    case Node::Kind::name: return print_name(node.word);
    case Node::Kind::indexed: return print_name(node.word) + "[" + arguments(node) + "]";
    case Node::Kind::call: return print_name(node.word) + "(" + arguments(node) + ")";
    case Node::Kind::unary:
      return (node.word == "-" ? "-" : "not ") + bracketed(node.children[0], level_of(node));
    default: return infix(node);
  }
}

std::string print(const Statement& statement) {
  const std::string right = print(statement.right);
  switch (statement.kind) {
    case Statement::Kind::require: return "require " + right;
    case Statement::Kind::known_outliers: return "known_outliers(" + right + ")";
    case Statement::Kind::function:
    case Statement::Kind::definition: return print(statement.left) + " = " + right;
    default: return print(statement.left) + " ~ " + right;
  }
}

std::string print(const Syntax& syntax) {
  std::string text;
  for (const Statement& statement : syntax.statements) text += print(statement) + "\n";
  return text;
}

}  // namespace inlier::language
