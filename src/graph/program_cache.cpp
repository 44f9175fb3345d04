#include "graph/program_cache.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace inlier::graph {
namespace {

constexpr std::size_t most_programs = 256;
// Past any input of a model's own.
constexpr std::uint32_t first_constant = 1U << 30U;

// These few let the algebra simplify. Others, such as bounds taken from the data, become inputs.
bool shapes_the_code(double constant) {
  const double size = std::abs(constant);
  return !std::isfinite(size) || size == 0 || size == 0.5 || size == 1 || size == 2;
}

/// Some roots and all that they depend on, numbered anew and with their constants set aside.
class Form {
 public:
  Form(const Graph& graph, std::span<const Expr> roots) : ids_(graph.reachable(roots)) {
    for (const Id id : ids_) {
      Node node = graph[id];
      for (Id& operand : std::span(node.operands).first(node.inputs().size())) {
        operand = place_of(operand);
      }
      if (node.op == Op::constant && !shapes_the_code(node.value)) {
        constants_.push_back(node.value);
        node = {.op = Op::input,
                .non_negative = node.non_negative,
                .index = first_constant + static_cast<std::uint32_t>(constants_.size() - 1)};
      }
      nodes_.push_back(node);
    }
  }

  [[nodiscard]] Id place_of(Id original) const {
    return static_cast<Id>(std::ranges::lower_bound(ids_, original) - ids_.begin());
  }

  [[nodiscard]] std::vector<std::uint64_t> key() const {
    std::vector<std::uint64_t> words = {nodes_.size()};
    for (const Node& node : nodes_) {
      words.insert(words.end(), {static_cast<std::uint64_t>(node.op), node.non_negative ? 1U : 0U,
                                 node.index, std::bit_cast<std::uint64_t>(node.value)});
      words.append_range(node.inputs());
    }
    return words;
  }

  /// In the order of `place_of`.
  std::vector<Expr> build(Graph& graph) const {
    std::vector<Expr> built;
    for (const Node& node : nodes_) {
      std::array<Expr, 3> in;
      std::ranges::transform(node.inputs(), in.begin(), [&](Id id) { return built[id]; });
      if (node.op == Op::constant) {
        built.push_back(graph.constant(node.value));
      } else if (node.inputs().empty()) {
        built.push_back(graph.leaf(node.op, node.index, node.non_negative));
      } else {
        built.push_back(graph.make(node.op, in[0], in[1], in[2], node.index));
      }
    }
    return built;
  }

  [[nodiscard]] Program with_constants(Program program) const {
    const auto is_constant = [](const Link& input) { return input.index >= first_constant; };
    for (const Link& input : program.inputs) {
      if (!is_constant(input)) continue;
      program.constants.push_back({constants_[input.index - first_constant], input.where});
    }
    std::erase_if(program.inputs, is_constant);
    return program;
  }

 private:
  std::vector<Id> ids_;
  std::vector<Node> nodes_;
  std::vector<double> constants_;
};

Program compiled(const Form& form, Expr value, std::span<const Addend> addends,
                 const std::set<std::size_t>& fixed) {
  Graph graph;
  const std::vector<Expr> built = form.build(graph);
  const auto copy = [&](Expr original) {
    return original ? built[form.place_of(original.id())] : original;
  };
  std::vector<Addend> copies;
  for (const Addend& one : addends)
    copies.push_back({copy(one.value), one.plate, copy(one.weight)});
  Gradient gradient = differentiate(graph, copies);
  std::erase_if(gradient.elements, [&](const auto& one) { return fixed.contains(one.index); });
  return compile(graph, {.values = {copy(value)}, .gradient = std::move(gradient)});
}

}  // namespace

Program ProgramCache::with_gradient(Expr value, std::span<const Addend> addends,
                                    const std::set<std::size_t>& fixed) {
  std::vector<Expr> roots = {value};
  std::vector<std::uint64_t> key = {addends.size(), fixed.size()};
  key.append_range(fixed);
  for (const Addend& addend : addends) {
    roots.push_back(addend.value);
    if (addend.weight) roots.push_back(addend.weight);
    key.insert(key.end(), {addend.plate ? *addend.plate + 1 : 0, addend.weight ? 1U : 0U});
  }
  const Form form(value.graph(), roots);
  for (const Expr root : roots) key.push_back(form.place_of(root.id()));
  key.append_range(form.key());

  const std::scoped_lock lock(mutex_);
  auto found = programs_.find(key);
  if (found == programs_.end()) {
    if (programs_.size() == most_programs) programs_.clear();
    found = programs_.emplace(std::move(key), compiled(form, value, addends, fixed)).first;
    ++compilations_;
  }
  return form.with_constants(found->second);
}

}  // namespace inlier::graph
