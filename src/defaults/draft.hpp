// A model's statements while what they leave out is being written in.
#pragma once

#include <functional>
#include <map>

#include "model/names.hpp"

namespace inlier::defaults {

using language::Node;
using language::Span;
using language::Statement;

/// All that is added points at `place` in the user's text, so that a message about it does too.
Node expression(const std::string& text, Span place);

/// Children before their parent.
void for_each_node(Node& node, const std::function<void(Node&)>& visit);

/// The table column that a node is the plain name of, if any.
std::optional<std::size_t> column_named(const model::Names& names, const Node& node);

/// Null if the call has no argument of that name, nor one without a name at that place.
Node* argument(Node& call, std::string_view name, std::size_t place = SIZE_MAX);
void add_argument(Node& call, const std::string& name, const std::string& text);

class Draft {
 public:
  Draft(language::Syntax written, const Table& of) : syntax(std::move(written)), table(of) {}

  /// It does not outlast a change to the statements.
  [[nodiscard]] model::Names names() const { return {syntax, table, model::Contents::priors}; }
  /// Places in `syntax.statements`, in the order of the observations.
  [[nodiscard]] std::vector<std::size_t> observations() const;
  /// Whether the file or the model gives a built-in name, such as "pi", another meaning.
  [[nodiscard]] bool has_taken(const std::string& name) const;
  void add(const std::string& statement, Span place);
  /// Every node on a right side.
  void for_each_node(const std::function<void(Node&, const Statement&)>& visit);
  /// The same within one expression and the named expressions that it reads, each once.
  void for_each_node_of(Node& root, const std::function<void(Node&)>& visit);

  /// The first use of each name that is no column and has no prior.
  [[nodiscard]] std::vector<Node> missing() const;
  /// With a prior for each of those: from `priors`, by name, or else flat.
  [[nodiscard]] language::Syntax with(const std::map<std::string, std::string>& priors) const;

  language::Syntax syntax;
  const Table& table;
  bool changed = false;
};

}  // namespace inlier::defaults
