#include "model/shape_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "graph/substitution.hpp"
#include "language/printer.hpp"
#include "model/builtins.hpp"
#include "model/operators.hpp"

namespace inlier::model {
namespace {

using language::Node;
using language::Statement;

class ShapeBody {
 public:
  ShapeBody(const Shape& shape, const language::Source& source, const Node& call,
            const ShapeUse& use)
      : shape_(shape),
        source_(source),
        call_(call),
        use_(use),
        graph_(use.arguments.begin()->second.graph()) {}

  [[nodiscard]] bool defines(const std::string& name) const {
    return std::ranges::any_of(shape_.body.statements,
                               [&](const Statement& one) { return one.left.word == name; });
  }

  Expr named(const std::string& name) {
    if (name == "pi") return graph_.constant(std::numbers::pi);
    const auto [entry, is_new] = known_.try_emplace(name, use_[name]);
    if (entry->second) return entry->second;
    if (!is_new) fail("cannot take these arguments together");
    for (const Statement& statement : shape_.body.statements) {
      if (statement.left.word == name && lacking(statement.right).empty()) {
        return entry->second = lower(statement.right);
      }
    }
    const auto first = std::ranges::find(shape_.body.statements, name,
                                         [](const Statement& one) { return one.left.word; });
    const bool is_setting = std::ranges::contains(shape_.settings, name, &Shape::Setting::name);
    fail("is missing its " + (is_setting ? name : lacking(first->right)));
  }

  void refuse_unread() const {
    for (const auto& [name, value] : use_.arguments) {
      if (known_.contains(name) || name == "order" || name == "degree") continue;
      fail(fmt::format("has no use for {} beside its other arguments", name));
    }
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    source_.fail(call_.span, fmt::format("{} {}", call_.word, problem));
  }

  // An argument that it reads itself and that nothing stands in for; or empty.
  [[nodiscard]] std::string lacking(const Node& node) const {
    if (node.kind == Node::Kind::name && node.word != "pi" && !use_[node.word] &&
        !defines(node.word)) {
      return node.word;
    }
    for (const Node& child : node.children) {
      if (std::string name = lacking(child); !name.empty()) return name;
    }
    return "";
  }

  Expr lower(const Node& node) {
    if (node.kind == Node::Kind::number) return graph_.constant(node.number);
    if (node.kind == Node::Kind::name) return named(node.word);
    std::vector<Value> parts;
    for (const Node& child : node.children) parts.push_back({lower(child)});
    const language::Source& text = shape_.body.source;
    if (node.kind == Node::Kind::unary) return apply_unary(text, node, parts[0]).number;
    if (node.kind == Node::Kind::binary) return apply_binary(text, node, parts[0], parts[1]).number;
    if (node.kind == Node::Kind::comparison) {
      return compare(node.children[1].label, parts[0].number, parts[1].number);
    }
    if (node.word == "kepler") return build(graph::Op::kepler, parts[0].number, parts[1].number);
    if (node.word == "overlap") {
      return build(graph::Op::overlap, parts[0].number, parts[1].number, parts[2].number);
    }
    return apply_call(text, graph_, node, parts).number;
  }

  const Shape& shape_;
  const language::Source& source_;
  const Node& call_;
  const ShapeUse& use_;
  graph::Graph& graph_;
  std::map<std::string, Expr> known_;  ///< Unset while it is being lowered.
};

void keep_within(Rule rule, Unknown& unknown) {
  graph::Support needed;
  for (const Unknown::Case& option : unknown.cases) {
    const auto [low, high] = option.prior->support();
    if (!low || !low.node().non_negative) needed.low = unknown.leaf.constant(0);
    if (rule == Rule::probability && (!high || high.number().value_or(2) > 1)) {
      needed.high = unknown.leaf.constant(1);
    }
  }
  unknown.restriction = intersection(unknown.restriction, needed);
}

}  // namespace

void evaluate_shape(const Shape& shape, const language::Source& source, const Node& call,
                    ShapeUse& use) {
  ShapeBody body(shape, source, call, use);
  use.value = body.named("value");
  body.refuse_unread();
  for (const Statement& statement : shape.body.statements) {
    const std::string& name = statement.left.word;
    if (!name.ends_with(".holds") || !use[name.substr(0, name.find('.'))]) continue;
    add_requirement(
        source, use.requirements,
        {body.named(name), Rule::holds,
         fmt::format("{} needs {}", call.word, language::print(statement.right)), call.span});
  }
  if (body.defines("sketch") && use.value.varies(graph::by_parameter))
    use.sketch = body.named("sketch");
}

void apply_shape_rules(Definition& definition) {
  for (const ShapeUse& use : definition.shapes) {
    bool is_fitted = false;
    for (Observation& observation : definition.observations) {
      std::vector<Expr> parts = observation.whole_curve().expressions();
      parts.append_range(observation.terms);
      if (!std::ranges::binary_search(definition.graph->reachable(parts), use.value.id())) continue;
      observation.requirements.append_range(use.requirements);
      is_fitted = true;
    }
    for (const Requirement& requirement : use.requirements) {
      const graph::Node node = requirement.value.node();
      if (is_fitted && (node.op == graph::Op::parameter || node.op == graph::Op::element) &&
          !definition.unknowns[node.index].element) {
        keep_within(requirement.rule, definition.unknowns[node.index]);
      }
    }
  }
}

std::vector<Expr> sketched(const Definition& definition, std::span<const Expr> expressions) {
  std::vector<Expr> all(std::from_range, expressions);
  if (definition.shapes.empty()) return all;
  graph::Substitution plain;
  for (const ShapeUse& use : definition.shapes) {
    if (use.sketch) plain.replace(use.value, plain(use.sketch));
  }
  for (Expr& one : all) one = plain(one);
  return all;
}

}  // namespace inlier::model
