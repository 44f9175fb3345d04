#include "figure/labels.hpp"

#include <algorithm>

#include "figure/lettering.hpp"
#include "figure/markup.hpp"
#include "inlier/error.hpp"
#include "support/text.hpp"

namespace inlier::figure {
namespace {

bool is_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Takes what follows a backslash.
std::string take_symbol(std::u32string_view& rest) {
  static const std::map<std::string_view, std::string_view> symbols = {
      {"alpha", "α"},   {"beta", "β"},       {"gamma", "γ"}, {"delta", "δ"},   {"epsilon", "ε"},
      {"zeta", "ζ"},    {"eta", "η"},        {"theta", "θ"}, {"iota", "ι"},    {"kappa", "κ"},
      {"lambda", "λ"},  {"mu", "μ"},         {"nu", "ν"},    {"xi", "ξ"},      {"pi", "π"},
      {"rho", "ρ"},     {"sigma", "σ"},      {"tau", "τ"},   {"upsilon", "υ"}, {"phi", "φ"},
      {"chi", "χ"},     {"psi", "ψ"},        {"omega", "ω"}, {"Gamma", "Γ"},   {"Delta", "Δ"},
      {"Theta", "Θ"},   {"Lambda", "Λ"},     {"Xi", "Ξ"},    {"Pi", "Π"},      {"Sigma", "Σ"},
      {"Upsilon", "Υ"}, {"Phi", "Φ"},        {"Psi", "Ψ"},   {"Omega", "Ω"},   {"varphi", "φ"},
      {"ell", "ℓ"},     {"odot", "⊙"},       {"oplus", "⊕"}, {"star", "⋆"},    {"times", "×"},
      {"cdot", "·"},    {"pm", "±"},         {"circ", "°"},  {"infty", "∞"},   {"AA", "Å"},
      {"log", "log"},   {"ln", "ln"},        {"mathrm", ""}, {"rm", ""},       {"text", ""},
      {",", " "},       {"varepsilon", "ε"}, {"sqrt", "√"},  {"sim", "~"},     {"approx", "≈"},
      {"langle", "⟨"},  {"rangle", "⟩"},     {"prime", "′"}, {"partial", "∂"}, {"hbar", "ħ"}};
  const auto letters = std::ranges::find_if_not(rest, is_letter) - rest.begin();
  const std::u32string_view taken = rest.substr(0, std::max<std::size_t>(letters, 1));
  rest.remove_prefix(taken.size());
  const std::string name = utf8(taken);
  if (name == "rm" && rest.starts_with(' ')) rest.remove_prefix(1);
  if (const auto found = symbols.find(name); found != symbols.end()) {
    return std::string(found->second);
  }
  if (letters > 0) {
    throw Error("a label cannot hold " + in_quotes("\\" + name) +
                ". Type the character itself, or \\\\ for a backslash.");
  }
  return name.empty() ? "\\" : name;
}

}  // namespace

Text parse_label(std::string_view label) {
  const std::u32string all = code_points(label);
  Text text;
  std::vector<Run::Level> groups = {Run::Level::base};
  Run::Level next = Run::Level::base;
  for (std::u32string_view rest = all; !rest.empty();) {
    const char32_t c = rest.front();
    rest.remove_prefix(1);
    if (c == '_' || c == '^') {
      next = c == '_' ? Run::Level::subscript : Run::Level::superscript;
      continue;
    }
    if (c == '{') {
      groups.push_back(next);
    } else if (c == '}' && groups.size() > 1) {
      groups.pop_back();
    } else if (c != '$') {
      std::string characters = c == '\\' ? take_symbol(rest) : utf8({&c, 1});
      if (characters.empty()) continue;  // A font's name, before the group that it applies to.
      if (next == Run::Level::superscript) characters = with_minus(characters);
      if (text.empty() || text.back().level != next) text.push_back({"", next});
      text.back().characters += characters;
    }
    next = groups.back();
  }
  return text;
}

Text label_for(const std::string& name, const std::map<std::string, std::string>& labels) {
  if (const auto own = labels.find(name); own != labels.end()) return parse_label(own->second);
  const std::size_t bracket = name.find('[');
  const auto vector = labels.find(name.substr(0, bracket));
  if (vector == labels.end()) return plain(name);
  return parse_label(vector->second) + plain(name.substr(bracket));
}

}  // namespace inlier::figure
