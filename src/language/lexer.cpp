#include "language/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "language/syntax.hpp"
#include "support/text.hpp"

namespace inlier::language {
namespace {

// Longest first. Text pasted from a paper or a word processor brings the last few.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"**", "^"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"+", "+"}, {"-", "-"},
     {"*", "*"},  {"/", "/"},   {"^", "^"},   {"<", "<"},   {">", ">"},   {"=", "="}, {"~", "~"},
     {"(", "("},  {")", ")"},   {"[", "["},   {"]", "]"},   {",", ","},   {";", ";"}, {"−", "-"},
     {"×", "*"},  {"·", "*"},   {"∼", "~"},   {"≤", "<="},  {"≥", ">="}});
constexpr auto blanks = std::to_array<std::string_view>({" ", "\t", "\xC2\xA0", "\xEF\xBB\xBF"});

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_keyword(std::string_view word) {
  return word == "and" || word == "or" || word == "not" || word == "require";
}

const std::pair<std::string_view, std::string_view>* symbol_at(std::string_view rest) {
  const auto* found = std::ranges::find_if(
      spellings, [&](const auto& entry) { return rest.starts_with(entry.first); });
  return found == spellings.end() ? nullptr : found;
}

std::size_t blank_length(std::string_view rest) {
  const auto* found =
      std::ranges::find_if(blanks, [&](auto blank) { return rest.starts_with(blank); });
  return found == blanks.end() ? 0 : found->size();
}

std::size_t name_length(std::string_view rest) {
  std::size_t length = 0;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool letter =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
        (static_cast<unsigned char>(c) >= 0x80 && symbol_at(rest.substr(length)) == nullptr &&
         blank_length(rest.substr(length)) == 0);
    if (!letter && (length == 0 || (!is_digit(c) && c != '.'))) break;
  }
  return length;
}

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source) {}

  std::vector<Token> run() && {
    while (!rest().empty()) {
      const char c = rest().front();
      if (const std::size_t blank = blank_length(rest()); blank > 0) {
        at_ += blank;
      } else if (c == '#') {
        at_ += std::min(rest().find_first_of("\r\n"), rest().size());
      } else if (c == '\n' || c == '\r') {
        line_end();
      } else if (is_digit(c) || (c == '.' && rest().size() > 1 && is_digit(rest()[1]))) {
        number();
      } else if (c == '"' || c == '\'' || c == '`') {
        quoted(c);
      } else {
        symbol_or_name();
      }
    }
    emit(Token::Kind::end, 0, "");
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return std::string_view(source_.text).substr(at_); }

  void emit(Token::Kind kind, std::size_t length, std::string_view word, double number = 0) {
    tokens_.push_back({kind, {at_, at_ + length}, std::string(word), number});
    at_ += length;
  }

  // A statement goes on over a line end inside brackets, or after an operator.
  void line_end() {
    const bool after_operator =
        !tokens_.empty() && tokens_.back().kind == Token::Kind::symbol &&
        (infix_level(tokens_.back().word) != Level::atom || tokens_.back().is("~"));
    if (open_brackets_ > 0 || after_operator) {
      ++at_;
    } else {
      emit(Token::Kind::symbol, 1, ";");
    }
  }

  void number() {
    double value = 0;
    const std::string_view text = rest();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const auto length = static_cast<std::size_t>(stop - text.data());
    if (error != std::errc()) source_.fail({at_, at_ + length}, "this number is out of range");
    emit(Token::Kind::number, length, text.substr(0, length), value);
  }

  void quoted(char quote) {
    const std::size_t close = rest().find_first_of(std::string{quote, '\n', '\r'}, 1);
    if (close == std::string_view::npos || rest()[close] != quote) {
      source_.fail({at_, at_ + 1}, fmt::format("this {} is never closed", quote));
    }
    emit(quote == '`' ? Token::Kind::name : Token::Kind::text, close + 1,
         rest().substr(1, close - 1));
  }

  void symbol_or_name() {
    if (const auto* symbol = symbol_at(rest())) {
      if (symbol->second == "(" || symbol->second == "[") ++open_brackets_;
      if (symbol->second == ")" || symbol->second == "]") --open_brackets_;
      emit(Token::Kind::symbol, symbol->first.size(), symbol->second);
      return;
    }
    const std::string_view word = rest().substr(0, name_length(rest()));
    if (word.empty()) {
      const bool logical = std::string_view("&|!").contains(rest().front());
      source_.fail({at_, at_ + 1},
                   fmt::format("{} has no meaning here. {}", in_quotes(rest().substr(0, 1)),
                               logical ? "Write and, or, not."
                                       : "Put an unusual column name in `backticks`."));
    }
    emit(is_keyword(word) ? Token::Kind::symbol : Token::Kind::name, word.size(), word);
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int open_brackets_ = 0;
};

}  // namespace

std::vector<Token> tokenise(const Source& source) { return Lexer(source).run(); }

bool is_plain_name(std::string_view name) {
  return !name.empty() && name_length(name) == name.size() && !is_keyword(name);
}

}  // namespace inlier::language
