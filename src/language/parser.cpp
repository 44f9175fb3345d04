#include "language/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "inlier/error.hpp"
#include "language/lexer.hpp"
#include "support/text.hpp"

namespace inlier::language {
namespace {

class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), tokens_(tokenise(source)) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (peek().kind != Token::Kind::end) {
      if (accept(";")) continue;
      all.push_back(statement());
      if (peek().kind != Token::Kind::end && !peek().is(";")) {
        unexpected("the end of the statement");
      }
    }
    return all;
  }

  std::vector<Statement> condition() {
    Node node = expression();
    while (accept(";")) {
    }
    if (peek().kind != Token::Kind::end) unexpected("the end of the condition");
    return {{Statement::Kind::require, node.span, {}, std::move(node)}};
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] std::size_t end_of_last() const { return tokens_[at_ - 1].span.end; }

  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void unexpected(std::string_view expected) const {
    const Token& token = peek();
    const bool ends = token.kind == Token::Kind::end || token.is(";");
    const bool juxtaposed =
        at_ > 0 && !ends && (token.kind != Token::Kind::symbol || token.is("(")) &&
        (tokens_[at_ - 1].kind != Token::Kind::symbol || tokens_[at_ - 1].is(")"));
    std::string_view hint;
    if (juxtaposed) {
      hint = ". Is an operator such as * missing? A name with spaces needs `backticks`.";
    }
    if (token.is("=")) hint = ". To compare, write ==.";
    source_.fail(token.span, fmt::format("expected {}, but {}{}", expected,
                                         ends ? "the statement ends"
                                              : "found " + in_quotes(source_.excerpt(token.span)),
                                         hint));
  }

  void close(const Token& opening, std::string_view closing) {
    if (accept(closing)) return;
    if (peek().kind == Token::Kind::end || peek().is(";") || peek(1).is("~")) {
      source_.fail(opening.span, fmt::format("this {} is never closed", opening.word));
    }
    unexpected(fmt::format("'{}'", closing));
  }

  void adopt(Node& parent, Node child) const {
    parent.height = std::max(parent.height, child.height + 1);
    parent.span.end = end_of_last();
    if (parent.height > deepest_expression) {
      source_.fail(child.span, fmt::format("the expression is more than {} operations deep",
                                           deepest_expression));
    }
    parent.children.push_back(std::move(child));
  }

  Statement statement() {
    Statement result;
    result.span.begin = peek().span.begin;
    if (accept("require")) {
      result.kind = Statement::Kind::require;
      result.right = expression();
    } else if (Node first = expression();
               first.kind == Node::Kind::call && first.word == "known_outliers") {
      if (first.children.size() != 1) {
        source_.fail(first.span, "known_outliers takes one condition");
      }
      result.kind = Statement::Kind::known_outliers;
      result.right = std::move(first.children.front());
    } else {
      if (accept("=")) {
        const bool is_call = first.kind == Node::Kind::call;
        result.kind = is_call ? Statement::Kind::function : Statement::Kind::definition;
        if (!is_call && first.kind != Node::Kind::name && first.kind != Node::Kind::indexed) {
          source_.fail(first.span, "only a name or a function can stand on the left of =");
        }
      } else if (!accept("~")) {
        unexpected("'~' or '='");
      }
      result.left = std::move(first);
      result.right = expression();
    }
    result.span.end = end_of_last();
    if (result.kind == Statement::Kind::function) mark_arguments(result);
    return result;
  }

  // From here on they are no names, and so cannot be taken for columns or parameters.
  void mark_arguments(Statement& function) const {
    std::map<std::string, std::size_t> places;
    for (const Node& argument : function.left.children) {
      if (argument.kind != Node::Kind::name || !argument.label.empty()) {
        source_.fail(argument.span,
                     "the arguments of a function are plain names, as in f(x, a) = a*x");
      }
      if (!places.try_emplace(argument.word, places.size()).second) {
        source_.fail(argument.span, in_quotes(argument.word) + " is an argument twice");
      }
    }
    const Source& text = source_;
    const auto mark = [&](this const auto& self, Node& node) -> void {
      for (Node& child : node.children) self(child);
      const auto found = places.find(node.word);
      if (found == places.end() ||
          (node.kind != Node::Kind::name && node.kind != Node::Kind::indexed))
        return;
      if (node.kind == Node::Kind::indexed) text.fail(node.span, "an argument takes no index");
      node.kind = Node::Kind::argument;
      node.number = static_cast<double>(found->second);
    };
    mark(function.left);
    mark(function.right);
  }

  // Precedence climbing: takes every operator that binds at least as tightly as `loosest`.
  Node expression(Level loosest = Level::either) {
    if (++nesting_ > deepest_nesting) {
      source_.fail(peek().span,
                   fmt::format("the expression is nested more than {} deep", deepest_nesting));
    }
    const std::size_t begin = peek().span.begin;
    Node left = operand();
    bool in_comparison = false;
    while (peek().kind == Token::Kind::symbol) {
      const std::string word = peek().word;
      const Level level = infix_level(word);
      if (level == Level::atom || level < loosest) break;
      ++at_;
      Node right = expression(level == Level::power ? Level::sign : tighter(level));
      const bool compares = level == Level::comparison;
      if (!compares || !in_comparison) {
        Node parent{.kind = compares ? Node::Kind::comparison : Node::Kind::binary,
                    .span = {begin, begin},
                    .word = word};
        adopt(parent, std::move(left));
        left = std::move(parent);
      }
      if (compares) right.label = word;
      adopt(left, std::move(right));
      in_comparison = compares;
    }
    --nesting_;
    return left;
  }

  Node operand() {
    const Token& token = peek();
    Node node{.span = token.span, .word = token.word, .number = token.number};
    if (accept("+")) return expression(Level::sign);
    if (accept("-") || accept("not")) {
      node.kind = Node::Kind::unary;
      adopt(node, expression(token.is("-") ? Level::sign : Level::negation));
      return node;
    }
    if (accept("(")) {
      Node inner = expression();
      close(token, ")");
      return inner;
    }
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) {
      unexpected("a number, a name or '('");
    }
    ++at_;
    if (token.kind == Token::Kind::text) node.kind = Node::Kind::text;
    if (token.kind == Token::Kind::name) {
      node.kind = Node::Kind::name;
      if (peek().is("(") || peek().is("[")) arguments(node);
    }
    return node;
  }

  void arguments(Node& node) {
    const Token& opening = tokens_[at_++];
    const bool call = opening.is("(");
    node.kind = call ? Node::Kind::call : Node::Kind::indexed;
    if (call) node.word = lower_case(node.word);
    while (!call || !peek().is(")")) {
      std::string label;
      if (call && peek().kind == Token::Kind::name && peek(1).is("=")) {
        label = lower_case(peek().word);
        at_ += 2;
      }
      adopt(node, expression());
      node.children.back().label = label;
      if (!accept(",")) break;
    }
    close(opening, call ? ")" : "]");
    node.span.end = end_of_last();
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

Syntax parse_as(Source source, std::vector<Statement> (Parser::*rule)()) {
  if (source.text.size() > longest_model) {
    throw Error(
        fmt::format("{} is longer than the limit of {} MiB", source.name, longest_model >> 20U));
  }
  Syntax syntax{.source = std::move(source)};
  syntax.statements = (Parser(syntax.source).*rule)();
  if (syntax.statements.empty()) throw Error(fmt::format("{} is empty", syntax.source.name));
  return syntax;
}

void add_names(const Node& node, std::set<std::string>& names) {
  if (node.kind == Node::Kind::name || node.kind == Node::Kind::indexed) names.insert(node.word);
  for (const Node& child : node.children) add_names(child, names);
}

}  // namespace

Syntax parse(Source source) { return parse_as(std::move(source), &Parser::statements); }
Syntax parse_condition(Source source) { return parse_as(std::move(source), &Parser::condition); }

std::vector<std::string> names_in(const Syntax& syntax) {
  std::set<std::string> names;
  for (const Statement& statement : syntax.statements) {
    add_names(statement.left, names);
    add_names(statement.right, names);
  }
  return {names.begin(), names.end()};
}

}  // namespace inlier::language
