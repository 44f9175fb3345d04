#include "language/trusting.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace inlier::language {
namespace {

void keep_good_sides(Node& node) {
  while (node.kind == Node::Kind::call && node.word == "outliers") {
    const auto named = std::ranges::find(node.children, "good", &Node::label);
    Node good = std::move(named == node.children.end() ? node.children.front() : *named);
    good.label = node.label;
    node = std::move(good);
  }
  std::ranges::for_each(node.children, keep_good_sides);
}

void add_needs(const Node& node, std::vector<std::string>& names) {
  if (node.kind == Node::Kind::name || node.kind == Node::Kind::indexed ||
      node.kind == Node::Kind::call) {
    names.push_back(node.word);
  }
  for (const Node& child : node.children) add_needs(child, names);
}

}  // namespace

Syntax trusting(Syntax syntax, std::span<const Span> observations) {
  const auto observes = [&](const Statement& statement) {
    return std::ranges::contains(observations, statement.span.begin, &Span::begin);
  };
  std::multimap<std::string, const Statement*> declared;
  std::vector<std::string> pending;
  for (Statement& statement : syntax.statements) {
    keep_good_sides(statement.right);
    if (observes(statement) || statement.kind == Statement::Kind::require) {
      add_needs(statement.left, pending);
      add_needs(statement.right, pending);
    } else if (!statement.left.word.empty()) {
      declared.emplace(statement.left.word, &statement);
    }
  }
  std::set<std::string> needed;
  while (!pending.empty()) {
    const auto [name, is_new] = needed.insert(pending.back());
    pending.pop_back();
    for (auto [entry, end] = declared.equal_range(*name); is_new && entry != end; ++entry) {
      add_needs(entry->second->right, pending);
    }
  }
  std::erase_if(syntax.statements, [&](const Statement& statement) {
    return statement.kind == Statement::Kind::known_outliers ||
           (declared.contains(statement.left.word) && !needed.contains(statement.left.word));
  });
  return syntax;
}

}  // namespace inlier::language
