#include "defaults/draft.hpp"

#include <algorithm>
#include <set>

#include "language/parser.hpp"
#include "language/printer.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::defaults {
namespace {

Statement statement_at(const std::string& text, Span place) {
  Statement statement =
      std::move(language::parse({text, "the completed model"}).statements.front());
  statement.span = place;
  for (Node* side : {&statement.left, &statement.right}) {
    for_each_node(*side, [&](Node& node) { node.span = place; });
  }
  return statement;
}

void add_missing(const Node& node, const model::Names& names, std::set<std::string>& met,
                 std::vector<Node>& found, std::vector<const Node*>& called) {
  const bool indexed = node.kind == Node::Kind::indexed;
  if ((indexed || node.kind == Node::Kind::name) && !names.find(node) &&
      met.insert(node.word).second) {
    const Node* whole = indexed ? names.indexed_use(node.word) : nullptr;
    found.push_back(whole != nullptr ? *whole : node);
  }
  // An index is a column, and is refused as no column if it is misspelt.
  if (indexed) return;
  const bool calls = node.kind == Node::Kind::call;
  for (const Node& child : node.children) {
    if (!calls || node.word != "gp" || child.label != "by")
      add_missing(child, names, met, found, called);
  }
  // A function that is never called brings no parameters.
  const Statement* function = calls ? names.function(node.word) : nullptr;
  if (function != nullptr && met.insert(node.word + '(').second) called.push_back(&function->right);
}

}  // namespace

Node expression(const std::string& text, Span place) {
  return statement_at("require " + text, place).right;
}

void for_each_node(Node& node, const std::function<void(Node&)>& visit) {
  for (Node& child : node.children) for_each_node(child, visit);
  visit(node);
}

std::optional<std::size_t> column_named(const model::Names& names, const Node& node) {
  const auto meaning = node.kind == Node::Kind::name ? names.find(node) : std::nullopt;
  if (!meaning || meaning->kind != model::Names::Kind::column ||
      meaning->column == model::row_number) {
    return std::nullopt;
  }
  return meaning->column;
}

Node* argument(Node& call, std::string_view name, std::size_t place) {
  const auto named = std::ranges::find(call.children, name, &Node::label);
  if (named != call.children.end()) return &*named;
  return place < call.children.size() && call.children[place].label.empty() ? &call.children[place]
                                                                            : nullptr;
}

void add_argument(Node& call, const std::string& name, const std::string& text) {
  call.children.push_back(expression(text, call.span));
  call.children.back().label = name;
}

std::vector<std::size_t> Draft::observations() const {
  const model::Names known = names();
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < syntax.statements.size(); ++i) {
    const Statement& statement = syntax.statements[i];
    if (statement.kind == Statement::Kind::distributed && !known.is_prior(statement)) {
      found.push_back(i);
    }
  }
  return found;
}

bool Draft::has_taken(const std::string& name) const {
  const std::vector<Table::Member>& members = table.origin().members;
  if (name == "row" && !members.empty() && !members.front().name.empty()) return true;
  return std::ranges::any_of(syntax.statements,
                             [&](const Statement& one) { return one.left.word == name; }) ||
         std::ranges::any_of(table::names_in_file(table),
                             [&](const std::string& column) { return lower_case(column) == name; });
}

void Draft::add(const std::string& statement, Span place) {
  syntax.statements.push_back(statement_at(statement, place));
  changed = true;
}

void Draft::for_each_node(const std::function<void(Node&, const Statement&)>& visit) {
  for (Statement& statement : syntax.statements) {
    defaults::for_each_node(statement.right, [&](Node& node) { visit(node, statement); });
  }
}

void Draft::for_each_node_of(Node& root, const std::function<void(Node&)>& visit) {
  std::map<std::string, Node*> unread;
  for (Statement& statement : syntax.statements) {
    if (statement.kind == Statement::Kind::definition)
      unread[statement.left.word] = &statement.right;
    if (statement.kind == Statement::Kind::function)
      unread[statement.left.word + '('] = &statement.right;
  }
  std::vector<Node*> pending = {&root};
  for (std::size_t next = 0; next != pending.size();) {
    defaults::for_each_node(*pending[next++], [&](Node& node) {
      const bool named = node.kind == Node::Kind::name || node.kind == Node::Kind::indexed;
      const std::string key = node.kind == Node::Kind::call ? node.word + '(' : node.word;
      if ((named || node.kind == Node::Kind::call) && unread.contains(key)) {
        pending.push_back(unread.extract(key).mapped());
      }
      visit(node);
    });
  }
}

std::vector<Node> Draft::missing() const {
  const model::Names known = names();
  std::set<std::string> met;
  std::vector<Node> found;
  for (const Statement& statement : syntax.statements) {
    // A name that only these read could be no parameter of the fit.
    if (statement.kind == Statement::Kind::require ||
        statement.kind == Statement::Kind::known_outliers ||
        statement.kind == Statement::Kind::function) {
      continue;
    }
    std::vector<const Node*> pending = {&statement.right};
    for (std::size_t next = 0; next != pending.size();)
      add_missing(*pending[next++], known, met, found, pending);
  }
  return found;
}

language::Syntax Draft::with(const std::map<std::string, std::string>& priors) const {
  language::Syntax whole = syntax;
  std::vector<Statement> added;
  for (const Node& name : missing()) {
    const auto prior = priors.find(name.word);
    added.push_back(statement_at(
        language::print(name) + " ~ " + (prior == priors.end() ? "flat()" : prior->second),
        name.span));
  }
  // The curve's own parameters come before those that were made up for it.
  const auto made_up = [](const Statement& one) { return one.left.word.contains('.'); };
  std::ranges::stable_sort(added, {}, made_up);
  whole.statements.insert(whole.statements.begin(), added.begin(), added.end());
  return whole;
}

}  // namespace inlier::defaults
